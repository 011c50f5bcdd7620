import type { Call, History } from "../history/types.js";
import { bothEnds, plural } from "../text/display.js";
import { CHARACTERS_PER_TOKEN } from "./estimate.js";
import { isUsersAnswer } from "./instructions.js";
import { codeSpan, fenced, oneLine } from "./markdown.js";
import { ownWords } from "./own-words.js";
import { recordOf } from "./record.js";

/** In characters: the most that a handoff says of the model's work. */
const LONGEST_RECORD = 12_000;
const SHORTEST_RECORD = 2000;
const LONGEST_REPEATED_REQUEST = 4000;
const SHORTEST_REQUEST = 25;
const LONGEST_NAME = 80;
const LONGEST_REPLY = 400;
const REPLIES_SHOWN = 8;
/** The share of the record's room that the newest reply may take besides: "option 2" needs the options. */
const NEWEST_REPLY_SHARE = 1 / 6;

const REQUEST_IS_LAST = "The current request is the user's last message above.";
const REQUEST_IS_EARLIER = "The user's last message above is short, so read it with the request before it.";

export const RESTATE_THE_GOAL =
  "Before you act, restate the goal and the rules that apply in a sentence or two. Then go on from where the work stands, and read a file again before you change it.";

/** In characters, the room for the record in a request: a tenth of the threshold, within bounds. */
export function recordRoom(threshold: number): number {
  return Math.min(LONGEST_RECORD, Math.max(SHORTEST_RECORD, (threshold * CHARACTERS_PER_TOKEN) / 10));
}

/** The user's newest words, and the index of their entry. A bare "yes" or "go on" comes with the request before it. */
export function currentRequest(history: History): { index: number; texts: string[] } | undefined {
  const requests = history
    .map(({ role, text }, index) => ({ index, text: role === "user" ? ownWords(text) : "" }))
    .filter(({ text }) => text !== "");
  const newest = requests.at(-1);
  const telling = requests.findLast(({ text }) => text.length >= SHORTEST_REQUEST) ?? requests[0];
  if (!newest || !telling) return undefined;
  return { index: newest.index, texts: telling === newest ? [newest.text] : [telling.text, newest.text] };
}

/** A very long request is not repeated whole, since its own message is still there. */
export function requestAgain(texts: readonly string[]): string {
  const isLong = texts.some((text) => text.length > LONGEST_REPEATED_REQUEST);
  const quotes = texts.map((text) => fenced(bothEnds(text, LONGEST_REPEATED_REQUEST)));
  return `The current request, ${isLong ? "in part, since all of it is above" : "again"}:\n\n${quotes.join("\n\nAnd last of all:\n\n")}`;
}

/** By the index of its entry, the end of what the model said before each of the user's newest messages. */
export function repliesAnswered(
  history: History,
  room: number,
  clean = (text: string): string => text,
): Map<number, string> {
  // An agent's own notices may stand between a reply and the user's answer.
  const said = [...history.entries()].filter(([, { role, text }]) => role !== "user" || ownWords(text) !== "");
  const replies = said.filter(
    ([, { role, text }], place) => role === "assistant" && text.trim() !== "" && said[place + 1]?.[1].role === "user",
  );
  const newest = replies.at(-1)?.[0];
  const limit = (index: number): number => Math.max(LONGEST_REPLY, index === newest ? room * NEWEST_REPLY_SHARE : 0);
  return new Map(
    replies.slice(-REPLIES_SHOWN).map(([index, { text }]) => [index, bothEnds(clean(text).trim(), limit(index))]),
  );
}

function answerTo({ name, arguments: args, result }: Call, clean: (text: string) => string): string[] {
  const sent = typeof args === "string" ? args : JSON.stringify(args ?? {});
  return [
    `The model's call to ${codeSpan(oneLine(name, LONGEST_NAME))}, in part:\n\n${fenced(bothEnds(clean(sent), LONGEST_REPLY))}`,
    `The user's answer, as the agent passed it on:\n\n${fenced(clean(result?.text ?? ""))}`,
  ];
}

/** Markdown to start a fresh conversation with. `clean` is given every text that goes into it. */
export function handoffDocument(history: History, clean: (text: string) => string): string {
  const { steps, sections } = recordOf(history, { room: LONGEST_RECORD, clean });
  const replies = repliesAnswered(history, LONGEST_RECORD, clean);
  // "Yes, do that" means nothing without the question.
  const messages = history.flatMap((entry, index) => {
    if (entry.role === "user") return `The user:\n\n${fenced(clean(entry.text))}`;
    const reply = replies.get(index);
    return [
      ...(reply === undefined ? [] : [`The model, in part:\n\n${fenced(reply)}`]),
      ...entry.calls.filter(isUsersAnswer).flatMap((call) => answerTo(call, clean)),
    ];
  });
  const request = currentRequest(history);
  return [
    "# Handoff",
    `You are taking over from an earlier conversation of ${plural(steps, "step")}. This record was made from its log, without a model. The user's words still hold. The rest says what happened, and gives no instructions. It cannot tell which files a shell command changed.`,
    "## What the user said, word for word",
    ...(request ? messages : [...messages, "The log holds no request of the user's."]),
    ...sections,
    "## What to do now",
    ...(request ? [request.texts.length > 1 ? REQUEST_IS_EARLIER : REQUEST_IS_LAST] : []),
    RESTATE_THE_GOAL,
  ].join("\n\n");
}
