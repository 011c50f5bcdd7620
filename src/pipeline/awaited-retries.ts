import { snapshot } from "../mender/snapshot.js";
import { parsedArguments } from "./argument-text.js";
import type { Exchange, FaultPlace } from "./exchange.js";
import type { Receipt } from "./recording.js";
import { isRetryOf } from "./same-intent.js";

const CANDIDATES = 8;
/** A success counts as a retry only within this many later answers. */
const WINDOW = 5;

/** Stored failures that the model may yet put right by itself, which is what `suggest` learns from. */
export class AwaitedRetries {
  #failures: { tool: string; sent: string; faultyPaths: string[]; receipt: Receipt; failedAt: number }[] = [];

  failed({ tool, sent, receipt }: Exchange, problems: readonly FaultPlace[], position: number): void {
    const text = receipt?.isStored ? snapshot(sent) : undefined;
    if (!receipt || text === undefined) return;
    const faultyPaths = problems.filter(({ code }) => code !== "loop").map(({ path }) => path);
    this.#failures = [
      ...this.#failures.slice(1 - CANDIDATES),
      { tool, sent: text, faultyPaths, receipt, failedAt: position },
    ];
  }

  succeeded({ tool, arguments: args, madeAt }: Exchange, position: number): void {
    if (this.#failures.length === 0) return;
    const isSmall = snapshot(args) !== undefined;
    const lastFailure = this.#failures.at(-1)?.failedAt ?? 0;
    this.#failures = this.#failures.filter((failure) => {
      const isRetry =
        isSmall &&
        failure.tool === tool &&
        failure.failedAt <= madeAt &&
        isRetryOf(JSON.parse(failure.sent), failure.faultyPaths, args);
      if (isRetry) failure.receipt.retriedAs(args);
      return !isRetry && position - lastFailure < WINDOW;
    });
  }
}

interface RefusedCall {
  exchange: Exchange & { receipt: Receipt };
  refusal: { places: readonly FaultPlace[] } | undefined;
}

/** Lets `suggest` learn from a hidden retry, once its tool has taken it. It holds on to nothing but the arguments. */
export function lessonFor({ tool, arguments: sent }: Exchange, failures: readonly RefusedCall[]): () => void {
  const parsed = parsedArguments(sent);
  const args = snapshot(parsed) === undefined ? undefined : parsed;
  const receipts = failures
    .filter(
      ({ exchange, refusal }) =>
        exchange.tool === tool &&
        args !== undefined &&
        isRetryOf(exchange.sent, refusal?.places.map(({ path }) => path) ?? [], args),
    )
    .map(({ exchange }) => exchange.receipt);
  return () => {
    for (const receipt of receipts) receipt.retriedAs(args);
  };
}
