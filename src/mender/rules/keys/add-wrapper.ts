import { childPointer } from "../../../json/pointer.js";
import { Kind } from "../../../schema/kinds.js";
import type { Field, Shape } from "../../../schema/shape.js";
import { alternatives } from "../../../schema/shapes-within.js";
import { quoteKey } from "../../../text/display.js";
import { isNegatingName, isRemarkName } from "../../safety/field-names.js";
import type { Rule } from "../types.js";
import { rivalBranches } from "../unions.js";
import { objectOf, valuedStrays } from "./members.js";
import { respelledKey } from "./respell-key.js";

function objectShapes({ shape }: Field): Shape[] {
  return alternatives(shape).flatMap((option) =>
    option.kinds === Kind.array ? alternatives(option.item(0)) : [option],
  );
}

function holds(shape: Shape, key: string): boolean {
  return shape.fields.has(key) || respelledKey(shape, key) !== undefined;
}

export const addWrapper: Rule = {
  name: "add-wrapper",
  description: "Moves loose fields into the one declared object that takes them.",
  advice: "nest the fields as the schema does",
  forAuthors: ["send % outside its wrapper", "flatten the schema"],
  rewrite(members, site, context) {
    const fields = [...site.shape.fields.values()];
    const staysOutside = (key: string): boolean =>
      isRemarkName(key, context.toolName) && !fields.flatMap(objectShapes).some((inner) => holds(inner, key));
    const strays = valuedStrays(members, site.shape).filter(({ key }) => !staysOutside(key));
    // Keys that another branch of the union declares are already in their place.
    if (strays.length === 0 || rivalBranches(site).some((rival) => strays.some(({ key }) => holds(rival, key))))
      return undefined;
    const [wrapper, ...rivals] = fields.filter((field) =>
      objectShapes(field).some((inner) => strays.every(({ key }) => holds(inner, key))),
    );
    if (!wrapper || rivals.length > 0 || members.some(({ key }) => key === wrapper.name)) return undefined;
    if (isNegatingName(wrapper.name)) return undefined;
    // Empty values that belong inside move too: `newText: ""` is an instruction.
    const moved = members.filter(
      ({ key }) => site.shape.isStray(key) && objectShapes(wrapper).some((inner) => holds(inner, key)),
    );
    const object = objectOf(moved);
    const value = wrapper.shape.admits(Kind.object) ? object : [object];
    if (!context.fits(value, wrapper, site)) return undefined;
    return {
      members: [
        ...members.filter((member) => !moved.includes(member)),
        { key: wrapper.name, value, path: childPointer(site.path, wrapper.name) },
      ],
      changes: moved.map(({ path }) => ({ path, advice: `this belongs inside ${quoteKey(wrapper.name)}` })),
    };
  },
};
