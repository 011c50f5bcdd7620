import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { closed, list, mend, menderFor, open, string } from "../helpers/schemas.js";
import {
  anyValue,
  awkwardCalls,
  awkwardText,
  damage,
  faultyCalls,
  misspell,
  plainCalls,
  rolls,
  scrambledCalls,
} from "./arbitraries.js";
import { assertWithFloor } from "./properties.js";

const ajv = new Ajv2020({ strict: false });

function deepFreeze(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

describe("1: a valid call is untouched", () => {
  test("as the same object, and from text", () => {
    fc.assert(
      fc.property(awkwardCalls, ({ schema, args }) => {
        const mender = menderFor(schema);
        expect(mender.mend({ name: "tool", arguments: args }).arguments).toBe(args);
        expect(mender.mend({ name: "tool", arguments: JSON.stringify(args) })).toEqual({
          outcome: "valid",
          name: "tool",
          arguments: args,
        });
      }),
    );
  });

  test("whatever plain Ajv accepts stays valid, bar a respelled key or an envelope", () => {
    fc.assert(
      fc.property(scrambledCalls, ({ schema, args }) => {
        const isException = "args" in args || ("dryRun" in args && "dry_run" in schema.properties);
        if (!isException) expect(mend(schema, args).outcome === "valid").toBe(ajv.validate(schema, args));
      }),
    );
  });
});

test("2 and 4: only failing fields change, the result is valid, and each change is listed and told", () => {
  assertWithFloor(0.2, faultyCalls, ({ schema, args }) => {
    const result = mend(schema, args);
    if (result.outcome !== "repaired") return false;
    expect(ajv.validate(schema, result.arguments)).toBe(true);
    expect(result.note.length).toBeGreaterThan(0);
    for (const [key, value] of Object.entries(args)) {
      if (result.arguments[key] === value) continue;
      const field = schema.properties[key];
      if (field) expect(mend(open({ [key]: field }), { [key]: value }).outcome).not.toBe("valid");
      expect(result.repairs.some(({ path }) => `${path}/`.startsWith(`/${key}/`))).toBe(true);
    }
    return true;
  });
});

describe("3: nothing is invented or lost", () => {
  test("any mix of known faults gives the original or a refusal, and mostly the original", () => {
    assertWithFloor(0.6, fc.tuple(plainCalls, rolls), ([{ schema, args }, roll]) => {
      const damaged = damage(args, schema, roll);
      const result = mend(schema, typeof damaged === "string" || roll(2) ? damaged : misspell(damaged, roll));
      if (result.outcome !== "rejected") expect(result.arguments).toEqual(args);
      return result.outcome === "repaired";
    });
  });

  test("string contents survive any repair of syntax", () => {
    assertWithFloor(0.7, fc.tuple(awkwardCalls, rolls), ([{ schema, args }, roll]) => {
      const result = mend(schema, misspell(args, roll));
      if (result.outcome !== "rejected") expect(result.arguments).toEqual(args);
      return result.outcome === "repaired";
    });
  });

  test("every proper prefix of a call's text is refused or gives the whole call", () => {
    fc.assert(
      fc.property(awkwardCalls, fc.constantFrom(0, 2), ({ schema, args }, indent) => {
        const [mender, text] = [menderFor(schema), JSON.stringify(args, null, indent)];
        for (let length = 1; length < text.length; length++) {
          const result = mender.mend({ name: "tool", arguments: text.slice(0, length) });
          if (result.outcome !== "rejected") expect(result.arguments).toEqual(args);
        }
      }),
    );
  });
});

describe("5: mend is pure", () => {
  test("deterministic, idempotent, and its input may be frozen", () => {
    assertWithFloor(0.2, faultyCalls, ({ schema, args }) => {
      const mender = menderFor(deepFreeze(schema));
      const call = deepFreeze({ name: "tool", arguments: args });
      const result = mender.mend(call);
      expect(result.outcome).not.toBe("unchecked");
      expect(mender.mend(call)).toEqual(result);
      if (result.outcome === "repaired")
        expect(mender.mend(result)).toEqual({ outcome: "valid", name: "tool", arguments: result.arguments });
      return result.outcome === "repaired";
    });
  });

  test("any text, value or name gets a verdict", () => {
    const mender = menderFor(closed({ "path?": string, "labels?": list(string) }));
    const texts = fc.array(awkwardText, { maxLength: 6 }).map((parts) => parts.join(""));
    fc.assert(
      fc.property(
        fc.oneof(fc.constant("tool"), awkwardText, anyValue),
        fc.oneof(
          texts,
          texts.map((text) => `{"labels":${text}`),
          anyValue,
        ),
        (name, args) => {
          expect(mender.mend({ name, arguments: args }).outcome).toMatch(/valid|repaired|rejected/);
        },
      ),
      { numRuns: 3000 },
    );
  });

  test("__proto__ and constructor keys pollute nothing", () => {
    const mender = menderFor(
      open({ "map?": { type: "object" }, "constructor?": string, "count?": { type: "integer" } }),
    );
    const key = fc.constantFrom(
      "__proto__",
      "constructor",
      "prototype",
      "map",
      "arguments",
      "map.__proto__",
      "__proto__.polluted",
      "map[constructor]",
    );
    fc.assert(
      fc.property(fc.array(key, { minLength: 1, maxLength: 3 }), fc.constantFrom('"', "'"), (keys, quote) => {
        const text = keys.reduceRight((inner, name) => `{"${name}": ${inner}, "count": "1"}`, '{"polluted": true}');
        const { arguments: args = {} } = mender.mend({ name: "tool", arguments: text.replaceAll('"', quote) });
        for (const object of [{}, Object, args, args.map ?? {}])
          expect(Object.getPrototypeOf(object).polluted).toBeUndefined();
      }),
    );
    expect(mender.mend({ name: "tool", arguments: {} }).outcome).toBe("valid");
  });
});

test("6: with a schema that does not compile, any call goes on as it is, after one warning", () => {
  const warnings = [];
  const mender = menderFor(
    { $ref: "https://example.com/elsewhere.json" },
    { onWarning: (message) => warnings.push(message) },
  );
  fc.assert(
    fc.property(plainCalls, ({ args }) => {
      const result = mender.mend({ name: "tool", arguments: args });
      expect(result.outcome).toBe("unchecked");
      expect(result.arguments).toBe(args);
    }),
  );
  expect(warnings).toEqual([expect.stringContaining("cannot be compiled")]);
});
