import type { SaturationEvent } from "../../model-api/options.js";
import { saturationNotice } from "../../model-api/prompt-meter.js";
import type { FailedReply } from "../../pipeline/recording.js";
import type { Verdict } from "../../pipeline/verdict.js";
import { zeroWorth } from "../../telemetry/store/tally.js";
import { costClause, failedReplyCount, savingClause } from "../../telemetry/worth.js";
import { plural } from "../../text/display.js";

const MAX_RULES_SHOWN = 3;

/** Counts what happens in a run, for its last line. */
export class RunSummary {
  readonly worth = zeroWorth();
  #requests = 0;
  #calls = 0;
  #repaired = 0;
  #faulty = 0;
  #retried = 0;
  #unchecked = 0;
  #fullest: SaturationEvent | undefined;
  readonly #rules = new Map<string, number>();
  readonly #failedReplies = new Map<string, number>();
  #rescued = 0;

  countRequest(): void {
    this.#requests++;
  }

  countCall({ action, result }: Verdict): void {
    this.#calls++;
    if (action === "repair" && result.outcome === "repaired") {
      this.#repaired++;
      for (const { rule } of result.repairs) this.#rules.set(rule, (this.#rules.get(rule) ?? 0) + 1);
    } else if (result.outcome === "unchecked") this.#unchecked++;
    else if (result.outcome !== "valid") this.#faulty++;
  }

  /** These faulty calls never reached the agent. */
  countRetried(calls: number): void {
    this.#faulty -= calls;
    this.#retried += calls;
  }

  countFailedReply({ cause, rescued }: FailedReply): void {
    this.#failedReplies.set(cause, (this.#failedReplies.get(cause) ?? 0) + 1);
    this.#rescued += Number(rescued);
  }

  #failedRepliesClause(): string | undefined {
    const causes = [...this.#failedReplies].sort(([, a], [, b]) => b - a);
    const total = causes.reduce((sum, [, count]) => sum + count, 0);
    if (total === 0) return undefined;
    const listed = causes.map(([cause, count]) => `${cause} ${count}`).join(", ");
    return `rescued ${this.#rescued} of ${failedReplyCount(total)} (${listed})`;
  }

  noteSaturation(event: SaturationEvent): void {
    if (event.share > (this.#fullest?.share ?? 0)) this.#fullest = event;
  }

  /** `knownCause` is why no request may have come. */
  line(knownCause = "if the agent did ask a model, point it at toolmend gateway"): string {
    if (this.#requests === 0) return `no model request came through, so nothing was checked; ${knownCause}`;
    const commonest = [...this.#rules].sort(([, a], [, b]) => b - a).map(([rule]) => rule);
    const rules =
      commonest.length > 0
        ? ` (${commonest.slice(0, MAX_RULES_SHOWN).join(", ")}${commonest.length > MAX_RULES_SHOWN ? ", …" : ""})`
        : "";
    const clauses = [
      `repaired ${this.#repaired} of ${plural(this.#calls, "tool call")} in ${plural(this.#requests, "request")}${rules}`,
      this.#retried > 0 && `${this.#retried} put right by asking again`,
      this.#faulty > 0 && `${this.#faulty} faulty and not repaired`,
      this.#unchecked > 0 && `${this.#unchecked} unchecked`,
      this.#failedRepliesClause(),
      savingClause(this.worth),
      costClause(this.worth),
      this.#fullest && saturationNotice(this.#fullest),
    ];
    return clauses.filter(Boolean).join("; ");
  }
}
