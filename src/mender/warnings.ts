import { errorText, printable } from "../text/display.js";

/** Warnings with the same topic are given once, however their wording varies. */
export type Warn = (message: string, topic?: string) => void;

const MAX_DISTINCT_WARNINGS = 200;

/** Passes each distinct warning on once, and never throws. */
export function warnOnce(
  onWarning: (message: string) => void = (message) => console.warn(`toolmend: ${printable(message)}`),
): Warn {
  const given = new Set<string>();
  return (message, topic = message) => {
    if (given.has(topic) || given.size >= MAX_DISTINCT_WARNINGS) return;
    given.add(topic);
    try {
      onWarning(message);
    } catch {
      // There is nobody left to tell.
    }
  };
}

/** Wraps a user's callback so that its failure is one warning and never the call's. */
export function guarded<Args extends unknown[], Result>(
  label: string,
  callback: ((...args: Args) => Result) | undefined,
  warn: Warn,
): ((...args: Args) => Result | undefined) | undefined {
  const report = (error: unknown): undefined => {
    warn(`${label} threw: ${errorText(error)}`, label);
  };
  return (
    callback &&
    ((...args) => {
      try {
        const result = callback(...args);
        if (result instanceof Promise) result.catch(report);
        return result;
      } catch (error) {
        return report(error);
      }
    })
  );
}
