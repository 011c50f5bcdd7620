import type { CallPage, CallView } from "./api.js";
import { button, type Child, html, muted } from "./dom.js";

const LINE_TAGS = { " ": "span", "-": "del", "+": "ins" } as const;

/** The ids of the calls that are unfolded, which live updates must leave so. */
const unfolded = new Set<number>();

function callView({ id, time, model, tool, outcome, status, causes, diffs, remarks }: CallView): HTMLElement {
  const summary = html(
    "summary",
    { "data-key": id },
    html("span", { class: "muted" }, `#${id}`),
    html("strong", {}, tool),
    html("span", {}, model),
    html("span", { class: outcome }, outcome),
    status === "failed" && html("span", { class: "errors" }, "tool error"),
    html("span", { class: "muted" }, causes.join(", ")),
    html("small", {}, new Date(time).toLocaleString()),
  );
  const details = html(
    "details",
    {},
    summary,
    ...diffs.flatMap(({ title, lines }) => [
      html("h3", {}, title),
      html("pre", {}, ...lines.map(({ mark, text }) => html(LINE_TAGS[mark], {}, `${mark} ${text}`))),
    ]),
    html("ul", {}, ...remarks.map((remark) => html("li", {}, remark))),
  );
  details.open = unfolded.has(id);
  details.addEventListener("toggle", () => (details.open ? unfolded.add(id) : unfolded.delete(id)));
  return details;
}

export function callsView({ calls, hasMore }: CallPage, unfoldsFirst: boolean, showMore: () => void): Child[] {
  if (!calls[0])
    return [muted('No stored call matches. The proxy stores failed calls; in process that takes store: "calls".')];
  if (unfoldsFirst) unfolded.add(calls[0].id);
  return [...calls.map(callView), hasMore && button("more", {}, showMore, "Show more")];
}
