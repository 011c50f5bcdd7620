import { broken } from "./broken.js";
import { empty } from "./empty.js";
import { noCall } from "./no-call.js";
import type { Remedy } from "./types.js";
import { unparsed } from "./unparsed.js";

/** The first that fits a reply names its failure. */
export const REMEDIES: readonly Remedy[] = [unparsed, empty, broken, noCall];
