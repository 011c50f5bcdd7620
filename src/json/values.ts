export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isContainer(value: unknown): value is JsonObject | unknown[] {
  return typeof value === "object" && value !== null;
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asArray(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** The objects in a list, ignoring anything else. */
export function objectsIn(value: unknown): JsonObject[] {
  return asArray(value).filter(isObject);
}

export function has(object: JsonObject, key: string): boolean {
  return Object.hasOwn(object, key) && object[key] !== undefined;
}

/** Plain assignment to `__proto__` would change the prototype instead of adding a key. */
export function setOwn(object: JsonObject, key: string, value: unknown): void {
  if (key === "__proto__") {
    Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    object[key] = value;
  }
}

/** Null, `""`, `[]` or `{}`. A `Date` or a `Map` has no keys and is not empty. */
export function isEmpty(value: unknown): boolean {
  if (!isContainer(value)) return value === "" || value === null || value === undefined;
  return (
    (Array.isArray(value) ? value : Object.keys(value)).length === 0 &&
    /Array|Object/.test(Object.prototype.toString.call(value))
  );
}

/** Empty, or a container of nothing but such values. */
export function isBlank(value: unknown): boolean {
  const members = isContainer(value) ? Object.values(value) : [];
  return members.length > 0 ? members.every(isBlank) : isEmpty(value);
}

export function deepEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return Array.isArray(b) && a.length === b.length && a.every((item, index) => deepEqual(item, b[index]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length && keys.every((key) => Object.hasOwn(b, key) && deepEqual(a[key], b[key]))
  );
}

function holdsNoObject(value: unknown): boolean {
  return Array.isArray(value) ? value.every(holdsNoObject) : !isContainer(value);
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: unknown): string {
  // A replacer makes `stringify` several times slower, and only objects need one.
  if (holdsNoObject(value)) return JSON.stringify(value ?? null);
  return JSON.stringify(value, (_key: string, member: unknown) =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member,
  );
}

/** The value of JSON text, or undefined when it is not JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether any integer in it is too long for a number to have kept its digits. */
export function holdsRoundedNumber(value: unknown): boolean {
  return isContainer(value)
    ? Object.values(value).some(holdsRoundedNumber)
    : Number.isInteger(value) && !Number.isSafeInteger(value);
}
