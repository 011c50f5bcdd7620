import { childPointer, pointerKeys, valueAt } from "../../json/pointer.js";
import { asObject, deepEqual, isContainer, isEmpty, type JsonObject } from "../../json/values.js";
import type { Shape } from "../../schema/shape.js";
import { differenceBetween, keepsEveryValue, type Leaf } from "./difference.js";
import {
  isAddressName,
  isAmountName,
  isAudienceName,
  isBoundName,
  isDescribingName,
  isIdName,
  isIncidentalName,
  isRemarkName,
  mayIdentify,
} from "./field-names.js";
import { actsOnMatches, type Effect, type ToolRisk } from "./risk.js";

/** What the user's `perTool` asks to be dropped or added. */
interface Consent {
  readonly drop: ReadonlySet<string>;
  readonly placeholders: ReadonlyMap<string, readonly unknown[]>;
  readonly relations: readonly { fill: JsonObject }[];
}

export interface GuardedTool {
  readonly toolName: string;
  readonly risk: ToolRisk;
  readonly shape: Shape;
  readonly takesArguments: boolean;
  readonly config: Consent;
  takesList(name: string): boolean;
}

export interface Harm {
  kind: "emptied-call" | "weakened-filter" | "dropped-field" | "filled-field" | "filled-cut-off-call";
  /** A JSON Pointer into the arguments as they were sent. */
  path: string;
}

const TOOL_NAME_KEYS = new Set(["name", "tool", "tool_name", "toolName", "function", "action"]);

/** A model may send the whole call as its arguments. The tool's name and `"type": "function"` then select nothing. */
export function echoesCallHeader(key: string, value: unknown, toolName: string): boolean {
  if (key === "type") return value === "object" || value === "function";
  return value === toolName && TOOL_NAME_KEYS.has(key);
}

function isOnlyCallHeader(sent: unknown, toolName: string): boolean {
  const members = Object.entries(asObject(sent));
  const [rest, ...others] = members.filter(([key, value]) => !echoesCallHeader(key, value, toolName));
  return members.length > 1 && others.length === 0 && deepEqual(rest?.[1], {});
}

function isConfiguredToDrop({ path, name, value }: Leaf, sent: unknown, { drop, placeholders }: Consent): boolean {
  if (drop.size === 0 && placeholders.size === 0) return false;
  const keys = pointerKeys(path);
  const isPlaceholder = (key: string, sentValue: unknown): boolean =>
    placeholders.get(key)?.some((listed) => deepEqual(listed, sentValue) || JSON.stringify(listed) === sentValue) ===
    true;
  return (
    isPlaceholder(name, value) ||
    keys.some((key, index) => drop.has(key) || isPlaceholder(key, valueAt(sent, keys.slice(0, index + 1))))
  );
}

function isConfiguredToFill({ path }: Leaf, { relations }: Consent): boolean {
  return relations.some(({ fill }) => Object.hasOwn(fill, pointerKeys(path)[0] ?? ""));
}

/** Whether something was dropped, and nothing is left that the model itself asked of the tool. */
function isEmptied(dropped: Leaf[], added: Leaf[], repaired: JsonObject, tool: GuardedTool): boolean {
  if (dropped.length === 0 || !tool.takesArguments) return false;
  // `{}` for `[]` changes a field's form, but leaves it in the call.
  const reshaped = new Set(added.filter(({ value }) => isEmpty(value)).map(({ name }) => name));
  const filled = new Set(added.map(({ path }) => path));
  const isLeft = (value: unknown, path: string): boolean =>
    isContainer(value)
      ? Object.entries(value).some(([key, member]) => isLeft(member, childPointer(path, key)))
      : !isEmpty(value) && !filled.has(path);
  const asked = Object.entries(repaired).filter(
    ([key]) => !(tool.shape.isStray(key) && isRemarkName(key, tool.toolName)),
  );
  return dropped.some(({ name }) => !reshaped.has(name)) && !isLeft(Object.fromEntries(asked), "");
}

/** Any id or label may be what limits an update that is left with nothing else to say which thing it changes. */
function boundsUpdate(name: string, repaired: JsonObject, toolName: string): boolean {
  if (isBoundName(name, toolName)) return true;
  if (!isIdName(name) && !isDescribingName(name, toolName)) return false;
  return !Object.entries(repaired).some(([key, value]) => mayIdentify(key) && !isEmpty(value));
}

/** Whether a field may decide what, or how much, the call hits. The worse its effect, the more fields count. */
function maySelect(
  { name, path, value, filter }: Leaf,
  repaired: JsonObject,
  effect: Effect,
  tool: GuardedTool,
): boolean {
  if (filter !== undefined) return true;
  if (effect === "destroy") return name !== "" && !isIncidentalName(name, tool.toolName);
  if (effect === "update" && boundsUpdate(name, repaired, tool.toolName)) return true;
  if (isAddressName(name, tool.toolName)) return true;
  if (isDescribingName(name, tool.toolName)) return false;
  if (isAudienceName(name) || pointerKeys(path).some((key) => isAmountName(key) || isAudienceName(key))) return true;
  // A list of any other name may hold the targets too, but there JSON's own word may stand for a legal null.
  return tool.takesList(name) && !(value === "null" && valueAt(repaired, pointerKeys(path)) === null);
}

/** Leaves out what is still there in another form: `"{}"` as `{}`, or outside a filter `{}` as an empty list. */
function withoutReshaped(dropped: Leaf[], added: Leaf[]): Leaf[] {
  const forms = new Set(added.map(({ folded, value }) => `${folded} ${JSON.stringify(value)}`));
  return dropped.filter(
    ({ folded, value, filter }) =>
      !forms.has(`${folded} ${JSON.stringify(value)}`) && !(filter === undefined && forms.has(`${folded} []`)),
  );
}

/**
 * Judges a finished repair by comparing what was sent with what would run. It does not know which rules made it, so
 * no new or custom rule can slip past.
 */
export function harmOfRepair(
  sent: unknown,
  repaired: JsonObject,
  tool: GuardedTool,
  isCutOff: boolean,
): Harm | undefined {
  const effect = tool.risk.of(repaired);
  const isSafe = effect === "read" || (effect === "write" && keepsEveryValue(sent, repaired));
  if (isSafe && !isCutOff) return undefined;
  const { lost, added } = differenceBetween(isOnlyCallHeader(sent, tool.toolName) ? {} : sent, repaired);
  if (isCutOff && added.length > 0) return { kind: "filled-cut-off-call", path: "" };
  if (isSafe) return undefined;

  // A plain null says that the field was meant to be left out.
  const dropped = lost.filter(
    (leaf) =>
      leaf.value !== null &&
      !echoesCallHeader(leaf.name, leaf.value, tool.toolName) &&
      !isConfiguredToDrop(leaf, sent, tool.config),
  );
  if (isEmptied(dropped, added, repaired, tool)) return { kind: "emptied-call", path: "" };

  // Where a call changes what its filter matches, a null there may mean IS NULL, and so is a condition too.
  const isInFilter = ({ filter }: Leaf): boolean => filter !== undefined;
  const selects = (leaf: Leaf): boolean => maySelect(leaf, repaired, effect, tool);
  const gone =
    (actsOnMatches(effect) ? lost.find(isInFilter) : undefined) ??
    (effect === "destroy" ? dropped : withoutReshaped(dropped, added)).find(selects);
  if (gone) return { kind: isInFilter(gone) ? "weakened-filter" : "dropped-field", path: gone.filter ?? gone.path };

  const filled = actsOnMatches(effect) ? added.filter((leaf) => !isConfiguredToFill(leaf, tool.config)) : [];
  const invented = filled.find(effect === "destroy" ? selects : isInFilter);
  return invented && { kind: "filled-field", path: invented.path };
}
