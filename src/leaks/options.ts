export const TEXT_CALLS = ["marked", "all", "off"] as const;

/** Which calls are recovered from a reply's text. */
export type TextCalls = (typeof TEXT_CALLS)[number];
