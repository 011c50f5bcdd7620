import { RegExpParser } from "@eslint-community/regexpp";
import { Automaton, Unmatchable } from "./automaton.js";
import { longestSafeText } from "./cost.js";
import { inJavaScriptSpelling, withUnicodeClasses } from "./spelling.js";

export interface Pattern {
  test(text: string): boolean;
  /** Ajv uses this as the key of its cache of patterns. */
  toString(): string;
}

/** A regular expression that cannot stall. By default, text that it cannot judge in time passes, and the tool decides. */
export function boundedPattern(native: RegExp, unjudged: "passes" | "fails" = "passes"): Pattern {
  const { source, flags, unicode } = native;
  const tree = new RegExpParser().parsePattern(source, 0, source.length, { unicode });
  const safeLength = longestSafeText(tree, native.multiline);
  let automaton: Automaton | "unbuildable" | undefined;
  // A value that fails is judged again at each level above it, and for each rule.
  let latest: { text: string; matches: boolean } | undefined;
  return {
    toString: () => String(native),
    test(text) {
      if (text.length <= safeLength) return native.test(text);
      if (text === latest?.text) return latest.matches;
      automaton ??= unlessUnmatchable(() => new Automaton(tree, flags)) ?? "unbuildable";
      const matcher = automaton;
      const matches = matcher === "unbuildable" ? undefined : unlessUnmatchable(() => matcher.test(text));
      latest = { text, matches: matches ?? unjudged === "passes" };
      return latest.matches;
    },
  };
}

function unlessUnmatchable<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Unmatchable) return undefined;
    throw error;
  }
}

/** A schema's pattern. One in a syntax that we cannot read lets any text pass. */
export function compilePattern(pattern: string): Pattern {
  const native = inJavaScriptSpelling(pattern);
  return native ? boundedPattern(native) : { test: () => true, toString: () => pattern };
}

/** A schema's pattern that also passes what it would match in an engine whose `\w` takes `é`. */
export function compileLenientPattern(pattern: string): Pattern {
  const [exact, native] = [compilePattern(pattern), inJavaScriptSpelling(pattern)];
  if (!native) return exact;
  const unicode = boundedPattern(withUnicodeClasses(native), "fails");
  return { test: (text) => exact.test(text) || unicode.test(text), toString: () => String(exact) };
}
