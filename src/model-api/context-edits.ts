import type { Shortening } from "../context/shorten.js";
import { shorten } from "../context/shorten.js";
import type { ContextSizes } from "../context/sizes.js";
import { THRESHOLDS } from "../context/sizes.js";
import type { Dialect, ModelRequest } from "../dialects/types.js";
import type { JsonObject } from "../json/values.js";
import type { Pipeline } from "../pipeline/pipeline.js";
import { reasonNotToEdit } from "./history-review.js";

/** Shortens a request's history where that is asked for and allowed, and says once what stands in the way. */
export function editContext(
  pipeline: Pipeline,
  sizes: ContextSizes,
  { dialect, body, request }: { dialect: Dialect; body: JsonObject; request: ModelRequest },
): Shortening | undefined {
  const { warn } = pipeline.settings;
  const thresholds = THRESHOLDS.filter((name) => sizes[name] !== undefined);
  if (thresholds.length === 0) return undefined;
  const reason = pipeline.isObserving ? "observe mode changes nothing" : reasonNotToEdit(request);
  if (reason) return void warn(`a request goes on whole despite ${thresholds.join(" and ")}, since ${reason}`);

  const shortening = shorten(dialect, body, request, sizes);
  const outgrown = thresholds.findLast((name) => shortening.fixedTokens > (sizes[name] as number));
  if (outgrown)
    warn(
      `the system prompt, the tools and the user's own words alone take about ${Math.round(shortening.fixedTokens).toLocaleString("en")} tokens, more than ${outgrown}; they are never cut, so choose a larger size`,
      "fixed tokens",
    );
  return shortening;
}
