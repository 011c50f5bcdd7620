import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { boolean, menderFor, open, string } from "../helpers/schemas.js";
import { misspell, rolls } from "../mender/arbitraries.js";
import { assertWithFloor } from "../mender/properties.js";

// The project's own files are hard cases: they are full of quotes, braces, backslashes and the markup of calls.
const FILES = ["src", "docs"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => /\.(?:ts|md|html|css)$/.test(path))
  .sort()
  .map((path) => readFileSync(path, "utf8"));
const LINES = FILES.flatMap((file) => file.split("\n"));

/** A few lines in a row, from one that matches. */
function passages(pattern) {
  const starts = [...LINES.keys()].filter((index) => pattern.test(LINES[index]));
  return fc
    .tuple(fc.noBias(fc.constantFrom(...starts)), fc.nat(2), fc.nat(2))
    .map(([at, before, after]) => LINES.slice(Math.max(0, at - before), at + 1 + after).join("\n"));
}

const mender = menderFor(open({ "path?": string, content: string, "mode?": string, "dryRun?": boolean }));
const mend = (args) => mender.mend({ name: "tool", arguments: args });
const path = "a.ts";

function isJson(text) {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

/** Undoes some escapes of a JSON string, as a model does that forgets them. */
const forgetting = (escapes) => (content) =>
  JSON.stringify(content).replace(/\\./g, (sequence) =>
    escapes.includes(sequence[1]) ? JSON.parse(`"${sequence}"`) : sequence,
  );
const spellings = fc.constantFrom(...["", '"', "nt", '"nt', '"nt\\'].map(forgetting));
const frames = fc.constantFrom(
  (content) => `{"path":"${path}","content":${content}}`,
  (content) => `{"content": ${content}, "path": "${path}"}`,
  (content) => `\`\`\`json\n{"path":"${path}","content":${content}}\n\`\`\``,
  (content) => `{path:"${path}",content:${content},}`,
);

test("a valid call that writes a whole file is left alone", () => {
  expect(FILES.filter((content) => mend({ path, content }).outcome !== "valid")).toEqual([]);
});

test("source code comes through any repair exactly, or is refused", () => {
  assertWithFloor(0.6, fc.tuple(passages(/["'\\]/), rolls), ([content, roll]) => {
    const faulty = [
      { path, content },
      { Path: path, content: [content] },
      { arguments: JSON.stringify({ path, content }) },
    ];
    const result = mend(misspell(faulty[roll(faulty.length)], roll));
    if (result.outcome !== "rejected") expect(result.arguments).toEqual({ path, content });
    return result.outcome === "repaired";
  });
});

test("so it does when its quotes, line breaks or backslashes were never escaped", () => {
  const check = ([content, spell, frame]) => {
    const spelled = spell(content);
    // A spelling that is a good JSON string for other text cannot be seen through.
    if (isJson(spelled) && JSON.parse(spelled) !== content) return false;
    // Nor can one that would be, but for its raw line breaks and tabs. docs/safety.md names this limit.
    const linesEscaped = spelled.replaceAll("\n", "\\n").replaceAll("\t", "\\t");
    if (spelled.includes('\\"') && isJson(linesEscaped) && JSON.parse(linesEscaped) !== content) return false;
    const result = mend(frame(spelled));
    if (result.outcome !== "rejected") expect(result.arguments).toEqual({ path, content });
    return result.outcome === "repaired";
  };
  assertWithFloor(0.15, fc.tuple(passages(/["'\\]/), spellings, frames), check, { numRuns: 3000 });
});

test("no cut of a call's text that could have lost anything runs", () => {
  const check = ([content, spell, frame]) => {
    const text = frame(spell(content));
    const whole = mend(text);
    for (let length = 1; length < text.length; length++) {
      const cut = text.slice(0, length);
      const result = mend(cut);
      // Text that is valid JSON as it stands looks whole to anyone.
      if (result.outcome !== "rejected" && !isJson(cut)) expect(result.arguments, cut).toEqual(whole.arguments);
    }
    return whole.outcome === "repaired";
  };
  assertWithFloor(0.06, fc.tuple(fc.oneof(passages(/"/), passages(/"[\s,)\]]*\}/)), spellings, frames), check);
});
