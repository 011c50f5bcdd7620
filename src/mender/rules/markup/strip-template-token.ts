import { Kind } from "../../../schema/kinds.js";
import { withoutEdgeTokens } from "../../../syntax/strip-markup.js";
import { renameMembers } from "../keys/members.js";
import type { Damage, Rule } from "../types.js";

const DAMAGE: Damage = { code: "leaked-markup", message: "it holds a token of the chat template; send it without" };

/** These show that more was to follow, which is now lost. */
const MORE_WAS_TO_FOLLOW = /<[|｜]+DSML|▁(?:begin|sep)|>,/;

/** Before the token that ends a whole call, `"}` may be the end of the arguments, and `</command>` that of the value. */
function mayEndInMarkup(plain: string, sent: string, field: string): boolean {
  const end = plain.trimEnd();
  if (["parameter", "arg_value", field].some((tag) => end.endsWith(`</${tag}>`))) return true;
  const tokens = sent.slice(sent.indexOf(plain) + plain.length);
  const endsValue = /^<(?:\/.{0,12}parameter|\|"\|>)/.test(tokens);
  return MORE_WAS_TO_FOLLOW.test(tokens) || (!endsValue && (end.endsWith("}") || end.endsWith("```")));
}

export const stripTemplateToken: Rule = {
  name: "strip-template-token",
  description: "Removes a token that only DeepSeek's or Gemma's chat template uses from the edge of a value or a key.",
  advice: "send the text alone, with no template token around it",
  kinds: Kind.string,
  marks: { text: "<" },
  inspectText: (text) => (withoutEdgeTokens(text) === text ? undefined : DAMAGE),
  inspectKey: (key, _object, shape) => (shape.isStray(key) || withoutEdgeTokens(key) === key ? undefined : DAMAGE),
  propose({ value, name }) {
    const plain = withoutEdgeTokens(value as string);
    return plain === value || mayEndInMarkup(plain, value as string, name) ? undefined : { value: plain };
  },
  rewrite: (members, { shape }) =>
    renameMembers(members, ({ key }) => {
      const plain = shape.isStray(key) ? key : withoutEdgeTokens(key);
      return plain === key ? undefined : plain;
    }),
};
