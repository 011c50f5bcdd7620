import { shorten } from "../context/shorten.js";
import type { ContextSizes } from "../context/sizes.js";
import { THRESHOLDS } from "../context/sizes.js";
import type { Dialect, ModelRequest } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import type { Warn } from "../mender/warnings.js";
import type { HistoryEdit } from "../pipeline/history-walk.js";
import { restoreDigits, writeJson } from "../syntax/exact-json.js";
import { makeFixes } from "./remedies/refused.js";

const CLAUDE = /claude|anthropic|\b(?:opus|sonnet|haiku|fable)\b/i;

/** A request's text, and what has been read from it. */
export interface ReadRequest {
  dialect: Dialect;
  text: string;
  body: JsonObject;
  request: ModelRequest;
}

export function isForClaude({ model = "" }: Pick<ModelRequest, "model">): boolean {
  return CLAUDE.test(model);
}

/** Why a request has to go on as it is, if it has to. Claude's thinking is signed together with all before it. */
function reasonNotToEdit(request: ModelRequest): string | undefined {
  if (request.isKeptByServer) return "the server keeps the conversation (Responses without `store: false`)";
  return request.hasSignedThinking || isForClaude(request)
    ? "an edit could void the model's signed thinking"
    : undefined;
}

/** Changes a request before it goes upstream, where that is allowed, and says once what stands in the way. */
export class RequestEditor {
  readonly #thresholds: (typeof THRESHOLDS)[number][];

  constructor(
    private readonly sizes: ContextSizes,
    private readonly isObserving: boolean,
    private readonly warn: Warn,
  ) {
    this.#thresholds = THRESHOLDS.filter((name) => sizes[name] !== undefined);
  }

  /** A fix is the same each time, so it also suits a server that keeps the history, until a request refers to that. */
  mayFix(request: ModelRequest): boolean {
    return !this.isObserving && !reasonNotToEdit({ ...request, isKeptByServer: request.refersToServer === true });
  }

  /** The request's new text, or undefined when it is to go on as it came. `fixes` are those that its server needs. */
  edit(read: ReadRequest, edits: readonly HistoryEdit[], fixes: ReadonlySet<number>): string | undefined {
    const hasThresholds = this.#thresholds.length > 0;
    const reason = this.isObserving ? "observe mode changes nothing" : reasonNotToEdit(read.request);
    if (reason && hasThresholds)
      this.warn(`a request goes on whole despite ${this.#thresholds.join(" and ")}, since ${reason}`);
    const needsEdits = !reason && (edits.length > 0 || hasThresholds);
    const needsFixes = fixes.size > 0 && this.mayFix(read.request);
    if (!needsEdits && !needsFixes) return undefined;

    restoreDigits(read.body, read.text);
    const isEdited = needsEdits && this.#editHistory(read, edits);
    const isFixed = needsFixes && makeFixes(read.dialect, read.body, fixes).length > 0;
    return isEdited || isFixed ? writeJson(read.body) : undefined;
  }

  #editHistory(read: ReadRequest, edits: readonly HistoryEdit[]): boolean {
    for (const edit of edits)
      if ("call" in edit) read.dialect.setArguments(edit.call, edit.arguments);
      else edit.result.append(edit.addedText);
    return (this.#thresholds.length > 0 && this.#shorten(read)) || edits.length > 0;
  }

  #shorten({ dialect, body, request }: ReadRequest): boolean {
    const { isEdited, fixedTokens } = shorten(dialect, body, request, this.sizes);
    const outgrown = this.#thresholds.findLast((name) => fixedTokens > (this.sizes[name] as number));
    if (outgrown)
      this.warn(
        `the system prompt, the tools and the user's own words alone take about ${Math.round(fixedTokens).toLocaleString("en")} tokens, more than ${outgrown}; they are never cut, so choose a larger size`,
        "fixed tokens",
      );
    return isEdited;
  }
}
