import type { CallView } from "./api.js";
import { diffView, fold } from "./diff.js";
import { button, type Child, copyButton, html, muted, prose } from "./dom.js";
import { CLOCK, moment, outcomeLabel, plural } from "./format.js";

const FINDINGS_SHOWN = 8;

function findingsView(findings: CallView["findings"]): HTMLElement {
  const items = findings.map(({ name, description, place, expected }) =>
    html(
      "li",
      {},
      ...(place ? [html("code", {}, place), ": "] : []),
      ...prose(description),
      ...(expected ? [" Expected ", html("code", {}, expected), "."] : []),
      " ",
      html("small", { class: "whole" }, name),
    ),
  );
  return html("ul", {}, ...items);
}

function sentView(sent: string): HTMLElement {
  const text = html("div", { class: "text as-sent" });
  text.hidden = true;
  const toggle = (pressed: HTMLElement): void => {
    text.hidden = !text.hidden;
    text.replaceChildren(html("span", {}, sent));
    pressed.setAttribute("aria-expanded", String(!text.hidden));
  };
  const opener = button("sent", { class: "small", "aria-expanded": "false" }, toggle, "Show as sent");
  return html("div", { class: "sent" }, opener, copyButton(sent, "Copy as sent"), text);
}

function bodyView({
  name,
  tool,
  verdict,
  findings,
  diffs,
  sent,
  told,
  error,
  caveats,
  failure,
  source,
}: CallView): HTMLElement {
  const heading = (text: string): HTMLElement => html("h3", {}, text);
  const quoted = (title: string, text: string): Child[] => [heading(title), html("div", { class: "text" }, text)];
  const rest = findings.slice(FINDINGS_SHOWN);
  const renamed = [
    heading("The tool's name"),
    diffView([
      { mark: "-", text: name },
      { mark: "+", text: tool },
    ]),
  ];
  return html(
    "div",
    { class: "body" },
    html(
      "div",
      {},
      ...(name === tool ? [] : renamed),
      ...diffs.flatMap(({ title, lines }) => [heading(title), diffView(lines)]),
      sentView(sent),
    ),
    html(
      "div",
      {},
      heading("What happened"),
      html("p", {}, verdict),
      failure !== null &&
        html("p", {}, ...prose(failure.description), " ", html("small", { class: "whole" }, failure.name)),
      findings.length > 0 && findingsView(findings.slice(0, FINDINGS_SHOWN)),
      rest.length > 0 &&
        fold(plural(rest.length, `more ${rest[0]?.kind === "rule" ? "repair" : "problem"}`), () => findingsView(rest)),
      ...(told ? quoted(told.title, told.text) : []),
      ...(error === null ? [] : quoted("What the tool said", error)),
      ...(source === null ? [] : quoted("Where it is in the log", source)),
      ...caveats.map((caveat) => muted(caveat)),
    ),
  );
}

/** A call's line in the list. Its body is made when it is first opened. */
export function callView(call: CallView, isOpen: boolean): HTMLDetailsElement {
  const { id, time, model, tool, outcome, observed, status, causes, failure } = call;
  const isExplained = causes.length > 0 && failure?.name === "invalid-call";
  const summary = html(
    "summary",
    {},
    html("span", { class: "muted" }, `#${id}`),
    html(
      "span",
      { class: "who" },
      html("strong", {}, tool),
      html("span", { class: "muted" }, " by "),
      html("span", { class: "whole" }, model),
    ),
    html(
      "span",
      { class: "what" },
      html("span", { class: `tag ${outcome}` }, outcomeLabel(outcome, observed)),
      status === "failed" && html("span", { class: "tag errors" }, "tool error"),
      html("small", {}, [...causes, ...(failure && !isExplained ? [failure.name] : [])].join(", ")),
    ),
    html("small", { class: "when" }, moment(time, CLOCK)),
  );
  const details = html("details", {}, summary);
  const addBody = (): void => {
    if (details.childElementCount === 1) details.append(bodyView(call));
  };
  summary.addEventListener("click", addBody);
  details.addEventListener("toggle", addBody);
  details.open = isOpen;
  if (isOpen) addBody();
  return details;
}
