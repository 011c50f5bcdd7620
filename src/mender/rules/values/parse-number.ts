import { Kind } from "../../../schema/kinds.js";
import { exactNumber } from "../../../syntax/numbers.js";
import { withoutClosers } from "../../../syntax/strip-markup.js";
import { isAmountName } from "../../safety/field-names.js";
import type { Rule } from "../types.js";

/** As a whole number, `5.000` is five thousand in much of the world. */
const MAY_BE_THOUSANDS = /^-?[1-9]\d{0,2}\.000$/;
/** Where a whole number counts cents, `50.00` is fifty of them or five thousand. */
const MAY_BE_MONEY = /\.00$/;

function mayBeOtherUnit(text: string, name: string): boolean {
  return text.includes(".") && (MAY_BE_THOUSANDS.test(text) || MAY_BE_MONEY.test(text) || isAmountName(name));
}

export const parseNumber: Rule = {
  name: "parse-number",
  description: "Reads a number that was sent as text.",
  kinds: Kind.string,
  advice: "send a number without quotes",
  forAuthors: ["send % as a string", "accept numeric strings"],
  propose({ value, shape, name }) {
    if (!shape.admits(Kind.number)) return undefined;
    const text = withoutClosers(value as string, name).trim();
    const number = mayBeOtherUnit(text, name) && !shape.admits(Kind.fraction) ? undefined : exactNumber(text);
    // `1e30` is a fine measurement, but as a whole number it has lost its last digits.
    if (number === undefined || (!shape.admits(Kind.fraction) && !Number.isSafeInteger(number))) return undefined;
    return { value: number };
  },
};
