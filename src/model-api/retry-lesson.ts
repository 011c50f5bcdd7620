import { tryParseJson } from "../json/values.js";
import { snapshot } from "../mender/snapshot.js";
import type { Exchange } from "../pipeline/exchange.js";
import { isRetryOf } from "../pipeline/same-intent.js";
import type { CheckedCall } from "./attempt.js";

/** Lets `suggest` learn from a hidden retry, once its tool has taken it. It holds on to nothing but the arguments. */
export function lessonFor({ tool, arguments: sent }: Exchange, failures: readonly CheckedCall[]): () => void {
  const args = typeof sent === "string" ? tryParseJson(sent) : sent;
  const receipts = failures
    .filter(
      ({ exchange, refusal }) =>
        exchange.tool === tool &&
        snapshot(args) !== undefined &&
        isRetryOf(exchange.sent, refusal?.places.map(({ path }) => path) ?? [], args),
    )
    .map(({ exchange }) => exchange.receipt);
  const kept = receipts.length > 0 ? args : undefined;
  return () => {
    for (const receipt of receipts) receipt.retriedAs(kept);
  };
}
