import { pointerKeys } from "../json/pointer.js";
import { canonicalJson, has, isContainer, isObject, tryParseJson } from "../json/values.js";

function leaves(value: unknown): string[] {
  return isContainer(value)
    ? Object.values(value).flatMap(leaves)
    : value === null || value === ""
      ? []
      : [String(value)];
}

/**
 * Whether a successful call is the failed one put right, and not just the next use of the same tool.
 * `faultyPaths` are the places that we refused; there are none when the tool itself failed.
 */
export function isRetryOf(failed: unknown, faultyPaths: readonly string[], retry: unknown): boolean {
  const before = typeof failed === "string" ? (tryParseJson(failed) ?? failed) : failed;
  if (!isObject(retry) || canonicalJson(before) === canonicalJson(retry)) return false;
  const retried = leaves(retry);
  if (!isObject(before)) {
    const text = typeof before === "string" ? before : JSON.stringify(before ?? null);
    const found = retried.filter((leaf) => text.includes(leaf.slice(0, 20)));
    return found.length > 0 && found.length * 2 >= retried.length;
  }
  const faulty = new Set(faultyPaths.map((path) => pointerKeys(path)[0]));
  const survivors = new Set(retried);
  const sent = Object.entries(before).filter(([, value]) => leaves(value).length > 0);
  const changed = sent.filter(([, value]) => !leaves(value).every((leaf) => survivors.has(leaf))).map(([key]) => key);
  if (changed.length === 0) return true;
  if (faultyPaths.length === 0) return changed.length === 1 && sent.length > 1;
  const hasCommonGround = changed.length < sent.length || changed.some((key) => has(retry, key));
  // We named the faults, so anything else that changed makes it another call.
  return hasCommonGround && (faulty.has(undefined) || changed.every((key) => faulty.has(key)));
}
