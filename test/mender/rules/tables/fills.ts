import { boolean, closed, integer, open, string } from "../../../helpers/schemas.js";

const paged = (offset, limit) =>
  open({ "offset?": offset, "limit?": limit }, { dependentRequired: { offset: ["limit"], limit: ["offset"] } });

export const fills = {
  "fill-default": {
    schema: open({ "text?": string, size: { ...integer, default: 20 }, "page?": { ...integer, default: 1 } }),
    repairs: [
      [{ text: "a" }, { text: "a", size: 20 }],
      [{ a: {} }, { a: { size: 1 } }, open({ a: { anyOf: [open({ size: { default: 1 } }), string] } })],
    ],
    leaves: [[{ size: 5 }]],
    refuses: [
      [{}, "missing", open({ size: integer })],
      [{}, "missing", open({ size: { ...integer, default: null } })],
      [{}, "constraint", { anyOf: [closed({ a: { ...integer, default: 1 } }), closed({ b: integer })] }],
      [{ dry_run: true }, "missing", open({ dryRun: { ...boolean, default: false } }, { additionalProperties: true })],
      ...[{}, { kind: "b" }, { kind: "B" }].map((sent) => [
        sent,
        "constraint",
        {
          anyOf: [
            open({ "kind?": { enum: ["a", "b"] }, size: { default: 1 } }),
            open({ "kind?": { const: "b" }, side: integer }),
          ],
        },
      ]),
      [
        { kind: 2 },
        "constraint",
        {
          anyOf: [open({ kind: { enum: [1, 2] }, size: { default: 1 } }), open({ kind: { const: 2 }, side: integer })],
        },
      ],
    ],
  },
  "fill-paging": {
    schema: paged(integer, integer),
    repairs: [
      [{ offset: 30 }, { offset: 30, limit: 2000 }],
      [{ limit: 30 }, { limit: 30, offset: 0 }],
      [{ offset: 5 }, { offset: 5, limit: 100 }, paged(integer, { ...integer, maximum: 100 })],
      [
        { limit: 5 },
        { limit: 5, offset: 1 },
        open(
          { "offset?": { ...integer, minimum: 1 }, "limit?": integer },
          { $schema: "http://json-schema.org/draft-07/schema#", dependencies: { limit: ["offset"] } },
        ),
      ],
    ],
    leaves: [[{ offset: 30 }, open({ "offset?": integer, "limit?": integer })]],
    refuses: [
      [{}, "missing", open({ limit: integer })],
      [{}, "missing", open({ offset: integer })],
      [{ offset: 1, limit: 1 }, "missing", open({ offset: integer, limit: integer, count: integer })],
    ],
  },
};
