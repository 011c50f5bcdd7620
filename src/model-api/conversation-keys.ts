import type { ModelRequest } from "../dialects/types.js";
import { digest } from "../pipeline/small-memory.js";

const KEY_LENGTH = 2000;

/** How to tell that two requests belong to one conversation. */
export interface ConversationKeys {
  /** The key of this request's conversation. */
  own: string;
  /** Its key before the model had said anything, which other conversations may share. */
  opening?: string;
}

/** Both ends, since many openings start with the same long preamble. */
function ends(text: string): string[] {
  return [text.slice(0, KEY_LENGTH), text.slice(-KEY_LENGTH), String(text.length)];
}

/** By the client's own name for it, else by what the server calls it, else by how it began. */
export function conversationKeys(
  { history, continues, model }: ModelRequest,
  session: string | undefined,
): ConversationKeys {
  if (session !== undefined) return { own: digest([model, session]) };
  if (continues !== undefined) return { own: continues };
  const stepIndex = history.findIndex(({ role }) => role === "assistant");
  const opening = digest([
    model,
    history.slice(0, stepIndex === -1 ? undefined : stepIndex).map(({ text }) => ends(text)),
  ]);
  const step = history[stepIndex];
  if (step?.role !== "assistant") return { own: opening };
  return { own: digest([opening, ends(step.text), step.calls.map(({ id, name }) => [id, name])]), opening };
}
