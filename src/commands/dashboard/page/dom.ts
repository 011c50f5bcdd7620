export type Child = Node | string | false;
type Attributes = Record<string, string | number>;

/** Sets the filters. */
export type Choose = (filters: Record<string, string | string[]>) => void;

const RIGHT_TO_LEFT = String.raw`[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}\u200f\u202a-\u202e\u2066-\u2069]`;
const RIGHT_TO_LEFT_RUN = new RegExp(`(${RIGHT_TO_LEFT}+(?:[ _-]${RIGHT_TO_LEFT}+)*)`, "u");

/** Side by side, a Hebrew key and value, or an Arabic model and tool, would swap places. */
function isolated(text: string): (Node | string)[] {
  return text.split(RIGHT_TO_LEFT_RUN).map((piece, index) => {
    return index % 2 === 0 ? piece : Object.assign(document.createElement("bdi"), { textContent: piece });
  });
}

function fill<Target extends Element>(element: Target, attributes: Attributes, children: Child[]): Target {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  // Strings become text nodes: nothing that a model wrote is ever parsed as markup.
  for (const child of children) {
    if (typeof child === "string") for (const piece of isolated(child)) element.append(piece);
    else if (child) element.append(child);
  }
  return element;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag: string, attributes: Attributes = {}, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** `key` lets the button keep the focus when a live update replaces it. */
export function button(
  key: string,
  attributes: Attributes,
  onClick: (pressed: HTMLButtonElement) => void,
  ...children: Child[]
): HTMLButtonElement {
  const element = html("button", { type: "button", "data-key": key, ...attributes }, ...children);
  element.addEventListener("click", () => onClick(element));
  return element;
}

export function copyButton(text: string, label = "Copy"): HTMLButtonElement {
  const copy = async (pressed: HTMLButtonElement): Promise<void> => {
    pressed.textContent = await navigator.clipboard.writeText(text).then(
      () => "Copied",
      () => "Not allowed to copy",
    );
    setTimeout(() => pressed.replaceChildren(label), 1500);
  };
  return button(`copy ${text.slice(0, 200)}`, { class: "small" }, copy, label);
}

export function withShare<Target extends HTMLElement>(element: Target, share: number): Target {
  element.style.setProperty("--share", `${100 * share}%`);
  return element;
}

/** The square root keeps low rates apart. */
export function shaded<Target extends HTMLElement>(element: Target, rate: number): Target {
  return withShare(element, Math.sqrt(rate));
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}

export function muted(...text: Child[]): HTMLElement {
  return html("p", { class: "muted" }, ...text);
}

/** A sentence with code between backticks. */
export function prose(text: string): Child[] {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 0 ? piece : html("code", {}, piece)));
}

/** A long name breaks after its separators, not in the middle of a word. */
function breakable(name: Child): Child[] {
  return typeof name === "string" ? name.split(/(?<=[_/])/).flatMap((part) => [part, html("wbr")]) : [name];
}

/** A table whose head and first column stay in view while it scrolls. */
export function table(name: string, head: Child[], rows: [heading: Child, ...cells: HTMLElement[]][]): HTMLElement {
  const headings = head.map((heading) => html("th", { scope: "col" }, ...breakable(heading)));
  const body = rows.map(([heading, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, ...breakable(heading)), ...cells),
  );
  return html(
    "div",
    { class: "scroll", role: "group", "aria-label": name, tabindex: 0, "data-key": "table" },
    html("table", {}, html("thead", {}, html("tr", {}, ...headings)), html("tbody", {}, ...body)),
  );
}
