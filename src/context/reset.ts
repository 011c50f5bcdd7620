import type { MessageForm } from "../dialects/types.js";
import type { HistoryEntry } from "../history/types.js";
import type { JsonObject } from "../json/values.js";
import { plural } from "../text/display.js";
import { asOurs } from "../text/our-words.js";
import { currentRequest, RESTATE_THE_GOAL, recordRoom, repliesAnswered, requestAgain } from "./handoff.js";
import { hasUserBreakingIn } from "./instructions.js";
import { ownWords } from "./own-words.js";
import { type Reset, type Span, withoutSteps } from "./plan.js";
import { recordOf } from "./record.js";

const CLEARED = "(My steps here were cleared to save context.)";
const SPOKE_SINCE = "The user may have said more since, while tools ran. Where that differs, the newer words hold.";

interface Conversation {
  form: MessageForm;
  history: readonly HistoryEntry[];
  spans: readonly Span[];
}

/** The history as it was before the span with this index began. */
function historyBefore({ history, spans }: Conversation, index: number): readonly HistoryEntry[] {
  const span = spans[index];
  return span ? history.slice(0, history.indexOf(span.step)) : history;
}

/** The user's and the system's messages among the old steps. Many servers demand that user and model take turns. */
function leftOf(spans: readonly Span[], old: readonly HistoryEntry[], form: MessageForm, room: number): JsonObject[] {
  const replies = new Map<unknown, string>(
    Array.from(repliesAnswered(old, room), ([index, text]) => [old[index], text]),
  );
  return spans.flatMap(({ step, messages, mustStay }) => {
    if (mustStay) return messages;
    const left = messages.map((message) => withoutSteps(form, message)).filter((message) => message !== undefined);
    if (!left.some(({ role }) => role === "user")) return left;
    return [form.plain("assistant", replies.get(step) ?? CLEARED, messages), ...left];
  });
}

/** The record quotes tools, so it stands in a message of the model's: a user's message would lend it authority. */
function recordText(old: readonly HistoryEntry[], room: number): string {
  const { steps, sections } = recordOf(old, { room });
  return [`# Handoff\n\nThis record stands for my first ${plural(steps, "step")}.`, ...sections].join("\n\n");
}

function mayHoldUsersWords(entry: HistoryEntry): boolean {
  return (
    entry.role === "assistant" &&
    (entry.besideResults.some((text) => ownWords(text) !== "") || entry.calls.some(hasUserBreakingIn))
  );
}

function requestText(known: readonly HistoryEntry[], oldEntries: number): string {
  const request = currentRequest(known);
  const again =
    request &&
    (request.index < oldEntries ? requestAgain(request.texts) : "The current request is the user's newest, below.");
  const lead =
    "The earlier steps were cleared to save context, and the handoff above says what they did. All that the user has said still holds.";
  // Some agents put a tool's output beside its result too, so such words are pointed to and never quoted.
  const later = known.slice(request?.index).some(mayHoldUsersWords) && SPOKE_SINCE;
  return [asOurs(lead), again, later, RESTATE_THE_GOAL].filter(Boolean).join("\n\n");
}

/** The messages from the first step on, with a handoff in place of the old steps. */
export function messagesAfterReset(conversation: Conversation, reset: Reset, threshold: number): JsonObject[] {
  const { form, spans } = conversation;
  const [dropped, old] = [spans.slice(0, reset.spans), historyBefore(conversation, reset.spans)];
  const room = recordRoom(threshold);
  const replaced = dropped.flatMap(({ messages }) => messages);
  return [
    ...leftOf(dropped, old, form, room),
    form.plain("assistant", recordText(old, room), replaced),
    form.plain("user", requestText(historyBefore(conversation, reset.writtenAfter), old.length), replaced),
    ...spans.slice(reset.spans).flatMap(({ messages }) => messages),
  ];
}
