import fc from "fast-check";
import { jsonrepair } from "jsonrepair";
import { expect, test } from "vitest";
import { mend } from "../helpers/schemas.js";
import { plainCalls, rolls } from "../mender/arbitraries.js";
import { assertWithFloor } from "../mender/properties.js";

const PYTHON_WORDS = { true: "True", false: "False", null: "None" };

/** JSON text with slips between its tokens. The strings are plain words, which `jsonrepair` does not damage. */
function withSlips(args, roll) {
  return JSON.stringify(args).replace(/"[^"]*"|true|false|null|[,:}\]]/g, (token) => {
    if (token.startsWith('"')) return [`'${token.slice(1, -1)}'`, `“${token.slice(1, -1)}”`][roll(16)] ?? token;
    const slips = {
      ",": [" ", ", /* next */ ", ", // next\n", ",\u00a0"],
      ":": [" ", " : "],
      "}": [",}"],
      "]": [",]"],
    }[token] ?? [PYTHON_WORDS[token]];
    return slips[roll(10)] ?? token;
  });
}

function opinionOn(text) {
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}

test("where both our parser and jsonrepair read broken text, they read the same", () => {
  assertWithFloor(0.3, fc.tuple(plainCalls, rolls), ([{ schema, args }, roll]) => {
    const text = withSlips(args, roll);
    const [ours, theirs] = [mend(schema, text), opinionOn(text)];
    if (ours.outcome !== "repaired") return false;
    expect(ours.arguments).toEqual(args);
    // Now and then it takes a key, its value and the next key for one long key.
    if (theirs === undefined || /\\"/.test(JSON.stringify(theirs))) return false;
    expect(ours.arguments).toEqual(theirs);
    return true;
  });
});
