import { valueAt } from "../../json/pointer.js";
import {
  asObject,
  deepEqual,
  has,
  isBlank,
  isContainer,
  isObject,
  type JsonObject,
  tryParseJson,
} from "../../json/values.js";
import { withoutMarkup } from "../../mender/rules/paths/strip-path-markup.js";
import { withoutAutoLinks } from "../../mender/rules/paths/unlink-path.js";
import { isSafetyName } from "../../mender/safety/field-names.js";
import type { Tool } from "../../mender/tool.js";
import type { PerToolOptions } from "../../mender/types.js";
import { repairInPart } from "../../mender/walk/walk.js";
import type { Shape } from "../../schema/shape.js";
import { alternatives } from "../../schema/shapes-within.js";
import { isSecretName } from "../../telemetry/redaction/secret-names.js";

/** One `perTool` entry that a failed call and its right form point to. */
export type Lesson =
  | { kind: "alias"; key: string; to: string }
  | { kind: "valueAlias"; key: string; value: string; to: unknown }
  | { kind: "drop"; key: string }
  | { kind: "path"; key: string }
  | { kind: "placeholder"; key: string; value: unknown }
  | { kind: "relation"; key: string; when: string; value: unknown };

/** A retry may drop a real value too; only one that looks like "nothing" is safe to leave out for ever. */
const SENTINEL =
  /^(?:-1|0|-|\*|\?|none|null|nil|undefined|n\/?a|any|all|auto|default|unknown|unset|empty|string|dontcare|start|first|[0-]{8,}|<[\w ]+>)$/i;

const WORD = /^[\p{L}\d][\p{L}\d _-]{0,39}$/u;

/** One retry never justifies dropping or setting a key such as `force` for good. */
function isSafeToLearn({ kind, key }: Lesson): boolean {
  return kind === "alias" || kind === "path" || !isSafetyName(key);
}

export function withLesson(entry: PerToolOptions, lesson: Lesson): PerToolOptions {
  const { key } = lesson;
  switch (lesson.kind) {
    case "alias":
      return { ...entry, aliases: { ...entry.aliases, [key]: lesson.to } };
    case "valueAlias": {
      const known = asObject(valueAt(entry.valueAliases, [key]));
      return { ...entry, valueAliases: { ...entry.valueAliases, [key]: { ...known, [lesson.value]: lesson.to } } };
    }
    case "drop":
      return { ...entry, drop: [...(entry.drop ?? []), key] };
    case "path":
      return { ...entry, paths: [...(entry.paths ?? []), key] };
    case "placeholder": {
      const known = entry.placeholders && Object.hasOwn(entry.placeholders, key) ? (entry.placeholders[key] ?? []) : [];
      return { ...entry, placeholders: { ...entry.placeholders, [key]: [...known, lesson.value] } };
    }
    case "relation":
      return {
        ...entry,
        relations: [...(entry.relations ?? []), { when: lesson.when, fill: { [key]: lesson.value } }],
      };
  }
}

/** The entries that would have turned the failed arguments into the right ones. They are candidates, to be tried. */
export function lessonsFrom(tool: Tool, failed: unknown, right: unknown): Lesson[] {
  const sent = typeof failed === "string" ? tryParseJson(failed) : failed;
  // What the built-in rules mend anyway must not blur the comparison.
  return isObject(sent) ? compare(repairInPart(sent, tool).value, right, tool.shape).filter(isSafeToLearn) : [];
}

function compare(wrong: unknown, right: unknown, union: Shape, field?: string): Lesson[] {
  if (field !== undefined && isOtherWordFor(wrong, right, union))
    return [{ kind: "valueAlias", key: field, value: wrong, to: right }];
  const shape = alternatives(union).find((option) => option.accepts(right)) ?? union;
  if (Array.isArray(wrong) && Array.isArray(right))
    return wrong.flatMap((item, index) => compare(item, right[index], shape.item(index), field));
  if (!isObject(wrong) || !isObject(right)) return [];
  const added = new Set(Object.keys(right).filter((key) => !has(wrong, key)));
  const lessons = Object.entries(wrong).flatMap(([key, value]): Lesson[] => {
    if (has(right, key)) {
      const isUnlinked =
        typeof value === "string" && value !== right[key] && withoutMarkup(withoutAutoLinks(value), key) === right[key];
      return isUnlinked ? [{ kind: "path", key }] : compare(value, right[key], shape.member(key), key);
    }
    if (shape.declares(key))
      return isBlank(value) || (!isContainer(value) && SENTINEL.test(String(value)))
        ? [{ kind: "placeholder", key, value }]
        : [];
    const [to, ...rivals] = [...added].filter((other) => isSameValue(value, right[other]));
    if (to === undefined || rivals.length > 0) return [{ kind: "drop", key }];
    added.delete(to);
    return [{ kind: "alias", key, to }];
  });
  // A key that went while another came was translated, not dropped, and nothing can be learned from that.
  if (added.size > 0 && lessons.some(({ kind }) => kind === "drop")) return [];
  return field === undefined
    ? [...lessons, ...[...added].flatMap((key) => relationsFor(key, wrong, right, shape))]
    : lessons;
}

/** A short word that the field does not list, put right by one that it does. */
function isOtherWordFor(wrong: unknown, right: unknown, shape: Shape): wrong is string {
  return typeof wrong === "string" && WORD.test(wrong) && !shape.accepts(wrong) && shape.listedValues.includes(right);
}

function isSameValue(a: unknown, b: unknown): boolean {
  return deepEqual(a, b) || deepEqual([a], b) || (typeof a === "string" && deepEqual(tryParseJson(a), b));
}

/** A required field has no partner: filling one in would be inventing the call. */
function relationsFor(key: string, wrong: JsonObject, right: JsonObject, shape: Shape): Lesson[] {
  const value = right[key];
  if (shape.fields.get(key)?.required !== false || isContainer(value) || isSecretName(key)) return [];
  const optional = Object.keys(wrong).filter((name) => has(right, name) && shape.fields.get(name)?.required === false);
  const demanding = optional.filter((when) => shape.dependencies.some((pair) => pair[0] === when && pair[1] === key));
  return (demanding.length > 0 ? demanding : optional).map((when) => ({ kind: "relation", key, when, value }));
}

/** What a lesson's entry does, as a clause that follows the tool's name. */
export function describeLesson(lesson: Lesson): string {
  const { key } = lesson;
  switch (lesson.kind) {
    case "alias":
      return `read \`${key}\` as \`${lesson.to}\``;
    case "valueAlias":
      return `read ${JSON.stringify(lesson.value)} in \`${key}\` as ${JSON.stringify(lesson.to)}`;
    case "drop":
      return `drop the key \`${key}\`, whatever its value`;
    case "path":
      return `treat \`${key}\` as a path`;
    case "placeholder":
      return `leave \`${key}\` out when it is ${JSON.stringify(lesson.value)}`;
    case "relation":
      return `set \`${key}\` to ${JSON.stringify(lesson.value)} when \`${lesson.when}\` comes without it`;
  }
}
