import { endOfString } from "./nesting.js";
import { significantDigits } from "./numbers.js";

const NUMBER = /-?\d[\d.eE+-]*/y;

/** Visits every number in valid JSON text. `keys` is its place, and changes after the visit. */
export function forEachNumber(
  text: string,
  visit: (spelling: string, keys: readonly (string | number)[]) => void,
): void {
  const keys: (string | number)[] = [];
  let lastString = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at] as string;
    const last = keys.length - 1;
    if (character === '"') {
      lastString = [at, endOfString(text, at) + 1];
      at = (lastString[1] as number) - 1;
    } else if (character === "{" || character === "[") keys.push(character === "[" ? 0 : "");
    else if (character === "}" || character === "]") keys.pop();
    else if (character === ":") keys[last] = JSON.parse(text.slice(...lastString));
    else if (character === "," && typeof keys[last] === "number") keys[last]++;
    else if (character === "-" || (character >= "0" && character <= "9")) {
      NUMBER.lastIndex = at;
      const spelling = NUMBER.exec(text)?.[0] as string;
      visit(spelling, keys);
      at += spelling.length - 1;
    }
  }
}

/** Whether `JSON.parse` turns a whole number in this valid JSON text into another one. */
export function holdsRoundedInteger(text: string): boolean {
  const quoteOrInteger = /"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;
  for (let match = quoteOrInteger.exec(text); match; match = quoteOrInteger.exec(text)) {
    const [spelling] = match;
    if (spelling === '"') quoteOrInteger.lastIndex = endOfString(text, match.index) + 1;
    else if (significantDigits(spelling) !== significantDigits(String(Number(spelling)))) return true;
  }
  return false;
}
