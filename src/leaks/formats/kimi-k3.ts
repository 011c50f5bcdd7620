import { NAME, sticky } from "../reading/cursor.js";
import { TAG_KEY, taggedValuesReader } from "../reading/tagged-values.js";
import type { LeakFormat } from "../types.js";

const HEADER = sticky(String.raw`<\|open\|>call tool="(${NAME})"(?: index="\d{1,9}")?<\|sep\|>`);

const readValues = taggedValuesReader({
  opener: String.raw`<\|open\|>argument key="(${TAG_KEY})"(?: type="(\w{1,16})")?<\|sep\|>`,
  closer: String.raw`<\|close\|>argument<\|sep\|>`,
  end: String.raw`<\|close\|>call<\|sep\|>`,
  toArgument: ([, key = "", type], text) => ({
    key,
    text,
    type: type === undefined ? undefined : type === "string" ? "string" : "json",
  }),
});

/** `<|open|>call tool="f"<|sep|>`, and each value in an `argument` element that names its type. */
export const kimiK3Format: LeakFormat = {
  name: "kimi-k3",
  starts: ["<|open|>call tool="],
  ends: ["<|close|>call<|sep|>"],
  read(cursor) {
    const name = cursor.take(HEADER)?.[1];
    return name === undefined ? undefined : [{ name: cursor.begin(name), arguments: readValues(cursor) }];
  },
};
