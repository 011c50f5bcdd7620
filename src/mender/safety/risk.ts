import { isObject } from "../../json/values.js";
import { wordsOf } from "../../text/words.js";
import { DESTROYING_VERBS, READING_VERBS, UPDATING_VERBS, verbsIn } from "./verbs.js";

export const RISKS = ["read", "write", "destroy"] as const;

export type Risk = (typeof RISKS)[number];

/** A call's risk, with the writes set apart that change whatever their filter matches. */
export type Effect = Risk | "update";

const ACTION_KEY =
  /(?<!trans)(?:action|operation|mutation|method|command|verb)s?(?:[_-]?(?:type|name|id))?$|^(?:op|cmd|mode)$/i;
/** To a tool with a reading name, these say what to look for. To any other they may say what to do. */
const ACTION_OR_KIND_KEY = new RegExp(
  `${ACTION_KEY.source}|^(?:(?:request|query|statement)[_-]?)?(?:type|kind)$|^(?:function|tool)(?:[_-]?name)?$`,
  "i",
);
/** A few words or one long name, unlike a sentence or a script. */
const ACTION_VALUE = /^(?:[\w .:-]{1,40}|[\w./:-]{1,200})$/;
/** A host puts its server's name before a tool's own: `mcp__github__list_issues`, `github.list_issues`. */
const NAMESPACE = /^.*(?:__|[./:])/;

interface DescribedTool {
  name: string;
  annotations?: { readOnlyHint?: boolean | undefined; destructiveHint?: boolean | undefined } | undefined;
}

/** The verbs in the values of fields such as `action`, at any depth. */
function actionVerbs(value: unknown, actionKey: RegExp, isAction = false, verbs: string[] = []): string[] {
  if (typeof value === "string") {
    if (isAction && ACTION_VALUE.test(value)) verbs.push(...verbsIn(value));
  } else if (Array.isArray(value)) {
    for (const item of value) actionVerbs(item, actionKey, isAction, verbs);
  } else if (isObject(value)) {
    for (const key in value) actionVerbs(value[key], actionKey, actionKey.test(key), verbs);
  }
  return verbs;
}

function hasReadingName({ name, annotations }: DescribedTool): boolean {
  // Not read-only and destructive are MCP's defaults, which some servers spell out for every tool.
  if (annotations?.readOnlyHint === false && annotations.destructiveHint !== true) return false;
  return READING_VERBS.has(wordsOf(name.replace(NAMESPACE, ""))[0] ?? "");
}

/** What a wrong call to one tool could do. */
export class ToolRisk {
  /** What the user or the tool's author has said. Only this is sure enough to run a call by. */
  readonly declared: Risk | undefined;
  #withoutAction: Effect | undefined;

  constructor(
    private readonly tool: DescribedTool,
    configured: Risk | undefined,
  ) {
    this.declared = configured ?? (tool.annotations?.readOnlyHint === true ? "read" : undefined);
  }

  of(args: unknown): Effect {
    if (this.declared === "read" || this.declared === "destroy") return this.declared;
    this.#withoutAction ??= this.#given([]);
    const actions = actionVerbs(args, this.#withoutAction === "read" ? ACTION_KEY : ACTION_OR_KIND_KEY);
    return actions.length > 0 ? this.#given(actions) : this.#withoutAction;
  }

  #given(actions: string[]): Effect {
    const { declared, tool } = this;
    const verbs = verbsIn(tool.name).concat(actions);
    if (declared === undefined) {
      if (verbs.some((verb) => DESTROYING_VERBS.has(verb))) return "destroy";
      if (hasReadingName(tool) && verbs.every((verb) => READING_VERBS.has(verb))) return "read";
      if (tool.annotations?.destructiveHint === true) return "destroy";
    }
    return verbs.some((verb) => UPDATING_VERBS.has(verb)) ? "update" : "write";
  }
}

/** Whether the call changes whatever its filter matches. */
export function actsOnMatches(effect: Effect): boolean {
  return effect === "update" || effect === "destroy";
}
