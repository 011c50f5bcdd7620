import { NAME, sticky } from "../reading/cursor.js";
import { OPENS_OBJECT, readJsonArguments } from "../reading/json-span.js";
import type { LeakFormat } from "../types.js";

const CHANNEL = /(?:<\|channel\|>)?(commentary|analysis)/y;
const RECIPIENT = sticky(String.raw`to=(?:functions\.)?(${NAME}?)(?:json(?=\{)|(?![\w.-]))`);

/** `<|channel|>commentary to=functions.f <|constrain|>json<|message|>{...}`, also with its tokens stripped. */
export const harmonyFormat: LeakFormat = {
  name: "harmony",
  starts: [
    "<|start|>",
    "<|channel|>",
    "assistantcommentary",
    "assistantanalysis",
    "assistant to=",
    "commentary to=",
    "to=functions.",
  ],
  read(cursor) {
    const start = cursor.at;
    cursor.take(/<\|start\|>/y);
    cursor.take(/assistant/y);
    const channel = cursor.take(CHANNEL)?.[1];
    const name = cursor.take(RECIPIENT)?.[1];
    if (name === undefined) return undefined;
    // The channel may come after the recipient, or on both sides of it.
    const channelAfter = cursor.take(CHANNEL)?.[1];
    for (const token of [/<\|constrain\|>/y, /json|code/y, /<\|message\|>/y]) cursor.take(token);
    const isMarked = channel ?? channelAfter ?? cursor.text.slice(start, cursor.at).includes("<|");
    if (!isMarked && !cursor.peek(OPENS_OBJECT)) return undefined;
    const call = { name: isMarked ? cursor.begin(name) : name, arguments: readJsonArguments(cursor) };
    // On the analysis channel this token ends the reasoning. If more follows, the call was a mere plan.
    const isPlan = cursor.take(/<\|end\|>/y) && (channel ?? channelAfter) === "analysis" && !cursor.isAtEnd;
    return isPlan ? undefined : [call];
  },
};
