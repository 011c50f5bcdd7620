import type { WireCall } from "../../history/types.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, asString, isObject, setOwn, tryParseJson } from "../../json/values.js";
import { endOfString } from "../../syntax/nesting.js";

interface PartialCall {
  index: unknown;
  id: string | undefined;
  name: string;
  isFreeText: boolean;
  pieces: string[];
  /** llama.cpp may send the arguments whole, as an object. */
  object: unknown;
  /** Whatever else its fragments had, such as a signature. */
  others: JsonObject;
  /** Its id or its name came late, its name came twice, or it has the place of another call. */
  isMisframed: boolean;
}

/** Whether a fragment with a name starts another call, though its index is that of `call` or it has none. */
function startsAnother(call: PartialCall, id: string | undefined, name: string, piece: unknown): boolean {
  if (call.name === "") return false;
  if (name !== call.name) return true;
  // The name alone says nothing, since some servers repeat it in each fragment, and some change the id each time too.
  if (id !== undefined && id === call.id) return false;
  if (call.object !== undefined) return true;
  // Cumulative arguments open their object again in each fragment.
  const last = call.pieces.at(-1);
  if (id === undefined && last && piece !== last && asString(piece)?.startsWith(last)) return false;
  const opensObject =
    typeof piece === "string"
      ? /^\s*\{/.test(piece) || (piece === "" && id !== undefined)
      : piece !== undefined || id !== undefined;
  return opensObject && isOutsideValues(call.pieces.join(""));
}

/** Whether argument text has come to an end, broken or not: it is not in a string, and no value is due. */
function isOutsideValues(text: string): boolean {
  let at = text.indexOf('"');
  for (; at !== -1; at = text.indexOf('"', at + 1)) {
    at = endOfString(text, at);
    if (at === text.length) return false;
  }
  return /[^\s:,[]\s*$/.test(text.slice(-200));
}

/** Some servers repeat all the arguments so far in each fragment. That is sure only once the last has come. */
function isCumulative(pieces: readonly string[]): boolean {
  return (
    pieces.length > 1 &&
    pieces.every((piece, index) => piece.startsWith(pieces[index - 1] ?? "")) &&
    tryParseJson(pieces.join("")) === undefined &&
    pieces.at(-1)?.startsWith("{") === true &&
    pieces.at(-1) !== pieces[0]
  );
}

/** Joins the fragments of streamed calls, in whichever way a "compatible" server splits them. */
export class CallFragments {
  readonly #calls: PartialCall[] = [];
  /** Where a strict client would put the calls. */
  readonly #places = new Set<unknown>();

  /** `position` is the fragment's within its delta. */
  add({ index, id: sentId, function: fn, custom, type: _type, ...others }: JsonObject, position: number): void {
    const { name: sentName, arguments: args, input } = asObject(fn ?? custom);
    const [id, name, piece] = [asString(sentId) || undefined, asString(sentName) ?? "", args ?? input ?? undefined];
    let call =
      typeof index === "number"
        ? this.#calls.findLast((known) => known.index === index)
        : (this.#calls.findLast((known) => id !== undefined && known.id === id) ?? this.#calls.at(-1));
    if (!call || (name !== "" && startsAnother(call, id, name, piece))) {
      const isMisframed = !id || !name || this.#places.has(index ?? position);
      call = {
        index,
        id,
        name,
        isFreeText: isObject(custom) && !fn,
        pieces: [],
        object: undefined,
        others: {},
        isMisframed,
      };
      this.#calls.push(call);
      this.#places.add(index ?? position);
    } else if (name !== "") call.isMisframed = true;
    call.id ??= id;
    call.name ||= name;
    if (typeof piece !== "string") call.object ??= piece;
    else if (piece !== "") call.pieces.push(piece);
    for (const [key, value] of Object.entries(others)) if (value !== null) setOwn(call.others, key, value);
  }

  calls(): WireCall[] {
    return this.#calls.map(({ id, name, isFreeText, pieces, object, others, isMisframed }) => {
      const isRepeated = !isFreeText && isCumulative(pieces);
      const isGarbledInTransit = isRepeated || isMisframed;
      const args = object ?? (isRepeated ? pieces.at(-1) : pieces.join(""));
      const body = isFreeText
        ? { type: "custom", custom: { name, input: args } }
        : { type: "function", function: { name, arguments: args } };
      return { id, name, arguments: args, isFreeText, isGarbledInTransit, wire: { id, ...body, ...others } };
    });
  }
}
