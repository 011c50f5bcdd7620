import type { LeakFormatName } from "../mender/rules/recover-call.js";
import type { Cursor } from "./reading/cursor.js";

/** A value with no quotes round it. Unless its format names its type, only the schema can tell `7` from `"7"`. */
export interface RawArgument {
  key: string;
  text: string;
  type?: "string" | "json" | undefined;
  /** The value read as elements, in a format that nests them. Unless `type` is `json`, it may also be the text. */
  members?: RawArgument[] | undefined;
}

export interface CallInText {
  name: string;
  /** JSON text, which may be faulty, or raw values. */
  arguments: string | RawArgument[];
  /** As it was written, without its frame. Only a format that reads several calls at once needs to say. */
  markup?: string;
}

/** One way in which models write calls. */
export interface LeakFormat {
  /** As it stands in the name of its rule. */
  readonly name: LeakFormatName;
  /** How a call starts when no opener of a frame, and no tool's name, comes first. */
  readonly starts: readonly string[];
  /** The tags with which it ends a call, beyond the closers of frames. */
  readonly ends?: readonly string[];
  /**
   * Reads the calls at the cursor. `frame` is the opener that they stand in. Gives undefined for text in another
   * format, and throws `BrokenCall` for a call in this one that has no sure reading.
   */
  read(cursor: Cursor, frame: string | undefined): CallInText[] | undefined;
}
