import { addTo } from "../json/lists.js";
import { Kind } from "./kinds.js";
import type { Shape } from "./shape.js";

/** The shape itself, or every branch of its unions. */
export function alternatives(shape: Shape): Shape[] {
  return shape.branches?.flatMap(alternatives) ?? [shape];
}

const known = new WeakMap<Shape, Map<string, Shape[]>>();

/** What the fields of each name expect, wherever in the schema they stand. */
export function shapesByField(root: Shape): ReadonlyMap<string, Shape[]> {
  const byField = known.get(root) ?? new Map<string, Shape[]>();
  if (known.has(root)) return byField;
  const shapes = new Set([root]);
  for (const shape of shapes) {
    const inner = [...(shape.branches ?? []), shape.item(0), shape.item(shape.tupleLength), shape.member("")];
    for (const other of inner) shapes.add(other);
    for (const field of shape.fields.values()) {
      shapes.add(field.shape);
      addTo(byField, field.name, field.shape);
    }
  }
  known.set(root, byField);
  return byField;
}

/** What is expected at the place that the keys lead to, under every branch on the way. */
export function shapesAt(root: Shape, keys: readonly (string | number)[]): Shape[] {
  return keys.reduce(
    (shapes, key) => [
      ...new Set(
        shapes
          .flatMap((shape) => {
            if (typeof key === "string") return shape.fields.get(key)?.shape ?? [];
            return shape.admits(Kind.array) ? shape.item(key) : [];
          })
          .flatMap(alternatives),
      ),
    ],
    alternatives(root),
  );
}
