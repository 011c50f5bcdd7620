import type { Dialect, ModelRequest } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import { asObject } from "../json/values.js";
import { estimate, estimatePreamble } from "./estimate.js";
import { Plan } from "./plan.js";
import { messagesAfterReset } from "./reset.js";
import type { ContextSizes } from "./sizes.js";

export interface Shortening {
  isEdited: boolean;
  /** What nothing can shorten: the system prompt, the tools and the user's words. */
  fixedTokens: number;
}

/** The tokens of a whole request, by estimate. */
export function estimateRequest({ messages }: Dialect, body: JsonObject): number {
  return estimatePreamble(body) + estimate(body[messages.key]);
}

/** Masks and resets the history in `body`, which `request` was read from, as far as the thresholds ask for it. */
export function shorten(
  dialect: Dialect,
  body: JsonObject,
  { history }: ModelRequest,
  sizes: ContextSizes,
): Shortening {
  const form = dialect.messages;
  const listed = body[form.key];
  if (!Array.isArray(listed)) return { isEdited: false, fixedTokens: estimateRequest(dialect, body) };
  const messages = listed.map(asObject);
  const steps = history.filter((entry) => entry.role === "assistant");
  const opening = messages.slice(0, steps[0]?.start);

  const plan = new Plan(form, sizes, estimatePreamble(body) + estimate(opening));
  for (const [index, step] of steps.entries()) plan.add(step, messages.slice(step.start, steps[index + 1]?.start));
  const { spans, masks, reset, fixedTokens } = plan;
  for (const mask of masks) mask.apply(dialect);
  if (!reset) return { isEdited: masks.length > 0, fixedTokens };

  body[form.key] = [...opening, ...messagesAfterReset({ form, history, spans }, reset, sizes.resetAbove as number)];
  return { isEdited: true, fixedTokens };
}
