import { childPointer } from "../../../json/pointer.js";
import { has } from "../../../json/values.js";
import { Kind } from "../../../schema/kinds.js";
import type { Shape } from "../../../schema/shape.js";
import { alternatives } from "../../../schema/shapes-within.js";
import type { Member, Rule } from "../types.js";

const DOTTED_KEY = /^[^.[\]]+(?:\.[^.[\]]+|\[[^.[\]]+\]){1,16}$/;

class Branch extends Map<string | number, unknown> {}

/** The steps of `a[0].b`, if the schema spells out each one: in a free-form map a dot may be part of a key. */
function stepsOf(key: string, shape: Shape): (string | number)[] | undefined {
  if (!DOTTED_KEY.test(key)) return undefined;
  const names = key.split(/[.[\]]+/).filter(Boolean);
  const steps: (string | number)[] = [];
  let shapes = [shape];
  for (const [index, name] of names.entries()) {
    const lists = /^\d+$/.test(name) ? shapes.filter((option) => option.admits(Kind.array)) : [];
    const next =
      lists.length > 0
        ? lists.map((list) => list.item(Number(name)))
        : shapes.flatMap((option) => option.fields.get(name)?.shape ?? []);
    if (next.length === 0 && index < names.length - 1) return undefined;
    steps.push(lists.length > 0 ? Number(name) : name);
    shapes = next.flatMap(alternatives);
  }
  return steps;
}

function insert(tree: Branch, [step = "", ...rest]: (string | number)[], value: unknown): boolean {
  if (rest.length === 0) return !tree.has(step) && Boolean(tree.set(step, value));
  if (!tree.has(step)) tree.set(step, new Branch());
  const child = tree.get(step);
  return child instanceof Branch && insert(child, rest, value);
}

/** Undefined when a list has a gap. */
function build(node: unknown): unknown {
  if (!(node instanceof Branch)) return node;
  const isList = [...node.keys()].some((step) => typeof step === "number");
  const entries = (isList ? [...Array(node.size).keys()] : [...node.keys()]).map(
    (step) => [step, build(node.get(step))] as const,
  );
  if (entries.some(([, value]) => value === undefined)) return undefined;
  return isList ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

export const nestDottedKeys: Rule = {
  name: "nest-dotted-keys",
  description: "Builds the nested value that keys such as `page.size` spell.",
  advice: "nest objects and arrays rather than writing a path as the key",
  inspectKey(key, object, shape) {
    const [field] = (shape.isStray(key) && stepsOf(key, shape)) || [];
    if (typeof field !== "string" || has(object, field)) return undefined;
    // `path.length` beside a text field `path` is not that field's content.
    return shape.fields.get(field)?.shape.admits(Kind.object | Kind.array) ? { code: "misspelled-key" } : undefined;
  },
  rewrite(members, site, context) {
    const tree = new Branch();
    const dotted = new Set<Member>();
    for (const member of members) {
      const steps = site.shape.isStray(member.key) ? stepsOf(member.key, site.shape) : undefined;
      if (!steps) continue;
      if (!insert(tree, steps, member.value)) return undefined;
      dotted.add(member);
    }
    if (dotted.size === 0 || members.some(({ key }) => tree.has(key))) return undefined;
    const nested = [...tree].map(([step, node]) => ({
      key: String(step),
      value: build(node),
      path: childPointer(site.path, step),
    }));
    const allFit = nested.every(({ key, value }) => {
      const field = site.shape.fields.get(key);
      return field && value !== undefined && context.fits(value, field, site);
    });
    if (!allFit) return undefined;
    return {
      members: [...members.filter((member) => !dotted.has(member)), ...nested],
      changes: [...dotted].map(({ path }) => ({ path })),
    };
  },
};
