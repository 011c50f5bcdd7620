import type { FailureCause } from "../../history/causes.js";
import { LONGEST_FAILURE } from "../../history/ending.js";
import { mendArguments } from "../../mender/mend-arguments.js";
import { outline, snapshot } from "../../mender/snapshot.js";
import type { ToolSpec } from "../../mender/types.js";
import type { Handling, Telling } from "../../pipeline/recording.js";
import { bothEnds, clip } from "../../text/display.js";
import { plainTool, redactFaithfully } from "../redaction/faithful.js";
import type { CallEvent, Outcome, StoredCall } from "../types.js";
import { CallWording } from "./call-wording.js";
import { changedParts } from "./changed-parts.js";
import type { Series } from "./tally.js";

const MAX_ERROR_TEXT = 4000;
const MAX_LISTED = 100;

/** The part of a stored call that is kept as one JSON document. */
export type CallDetails = Omit<StoredCall, "id" | "time" | "outcome" | "correction" | keyof Series>;

/** A call on its way to the store. It is redacted when it is written, off the call's path. */
export class UnwrittenCall {
  rowId: number | undefined;
  status: StoredCall["status"] = null;
  cause: FailureCause | undefined;
  telling: Telling | undefined;
  retry: string | undefined;
  /** The redacted details as JSON, from when they are worked out until the call changes. */
  prepared: string | undefined;
  readonly tool: ToolSpec | undefined;
  readonly size: number;
  #error: string | null = null;
  readonly #sent: string;
  readonly #repaired: string | undefined;
  readonly #change: string | undefined;
  readonly #wording: CallWording;
  readonly #facts: Pick<CallDetails, "callId" | "name" | "truncated" | "capped" | "repairs" | "problems">;

  constructor(
    { call, result, tool, truncated }: CallEvent,
    readonly series: Series,
    readonly time: number,
    readonly expires: number,
    readonly outcome: Outcome,
    private readonly handling: Handling,
  ) {
    const sent = snapshot(call.arguments);
    this.tool = tool;
    this.#sent = sent ?? JSON.stringify(outline(call.arguments));
    this.#repaired = sent !== undefined && result.outcome === "repaired" ? snapshot(result.arguments) : undefined;
    const isChangeLost = this.#repaired === undefined && result.outcome === "repaired";
    this.#change = isChangeLost ? snapshot(changedParts(call.arguments, result.arguments)) : undefined;
    this.size = 1000 + 2 * (this.#sent.length + (this.#change?.length ?? 0));
    this.#wording = new CallWording(result, handling);
    this.#facts = {
      callId: call.id === undefined ? null : clip(String(call.id), 200),
      name: clip(String(call.name), 200),
      truncated: truncated === true,
      capped: sent === undefined,
      repairs:
        result.outcome === "repaired"
          ? result.repairs.slice(0, MAX_LISTED).map(({ rule, path }) => ({ rule, path: clip(path, 200) }))
          : [],
      problems:
        result.outcome === "rejected"
          ? result.problems.map(({ code, path, expected }) => ({
              code,
              path: clip(path, 200),
              ...(expected ? { expected } : {}),
            }))
          : [],
    };
  }

  fail(error: string): void {
    this.status = "failed";
    this.#error = structuredClone(bothEnds(error, LONGEST_FAILURE));
  }

  /** A Zod refinement is code, which the stored JSON Schema cannot hold. */
  #neededMoreThanSchema(sent: unknown): boolean {
    const { problems } = this.#facts;
    if (!this.tool || problems.length === 0 || problems.some(({ code }) => code !== "constraint")) return false;
    return mendArguments(plainTool(this.tool), sent).outcome !== "rejected";
  }

  toDetails(): CallDetails {
    const [sent, repaired, retry, change] = [this.#sent, this.#repaired, this.retry, this.#change].map(
      (text): unknown => (text === undefined ? null : JSON.parse(text)),
    );
    const { name, repairs, problems, capped, truncated } = this.#facts;
    const paths = [...repairs, ...problems].map(({ path }) => path);
    const { values, redacted, isFaithful } = redactFaithfully(
      this.tool,
      truncated,
      sent,
      repaired,
      retry,
      this.#error,
      name,
      paths,
      change as StoredCall["change"] | null,
    );
    const [args, repairedArguments, maskedRetry, error, maskedName, maskedPaths, maskedChange] = values;
    const withMaskedPath = <Item extends { path: string }>(item: Item): Item => ({
      ...item,
      path: maskedPaths[paths.indexOf(item.path)] ?? "",
    });
    return {
      ...this.#facts,
      ...this.#wording.toDetails(this.#sent, redacted || capped, this.telling),
      cause: this.cause,
      source: this.handling.source,
      name: maskedName,
      arguments: args,
      repairs: repairs.map(withMaskedPath),
      problems: problems.map(withMaskedPath),
      repairedArguments,
      change: maskedChange ?? undefined,
      status: this.status,
      error: error === null ? null : bothEnds(error, MAX_ERROR_TEXT),
      retry: maskedRetry,
      redacted,
      replayable: !capped && !this.handling.wasLeaked && isFaithful && !this.#neededMoreThanSchema(sent),
    };
  }
}
