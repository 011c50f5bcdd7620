import { hash } from "node:crypto";
import { canonicalJson } from "../json/values.js";

/** A short key that equal values share. */
export function digest(value: unknown): string {
  return hash("sha1", canonicalJson(value), "base64");
}

/** Sets an entry as a map's newest, and drops the oldest beyond `most`. It costs nothing until used, unlike an LRU cache. */
export function setNewest<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, most: number): void {
  map.delete(key);
  map.set(key, value);
  if (map.size > most) map.delete(map.keys().next().value as Key);
}
