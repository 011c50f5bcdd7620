import { endOfString } from "../syntax/nesting.js";

const COLON = /\s*:/y;

interface OpenContainer {
  values?: Map<string, string>;
  member?: { key: string; start: number };
}

/** A key that has two values in one object of this valid JSON. `JSON.parse` would keep the last without a word. */
export function keyWithTwoValues(json: string): string | undefined {
  const open: OpenContainer[] = [];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    const container = open.at(-1);
    if (character === "{" || character === "[") open.push({});
    else if (character === '"') {
      const start = at;
      at = endOfString(json, start);
      COLON.lastIndex = at + 1;
      if (container && COLON.test(json))
        container.member = { key: JSON.parse(json.slice(start, at + 1)), start: COLON.lastIndex };
    } else if (container?.member && (character === "," || character === "}")) {
      const { key, start } = container.member;
      const value = json.slice(start, at).trim();
      container.values ??= new Map();
      if ((container.values.get(key) ?? value) !== value) return key;
      container.values.set(key, value);
    }
    if (character === "}" || character === "]") open.pop();
  }
  return undefined;
}
