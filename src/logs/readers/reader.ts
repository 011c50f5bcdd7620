import type { JsonObject } from "../../json/values.js";
import type { LogState } from "../state/log-state.js";

export const FREE_TEXT = "the tool takes free text, so there is nothing to validate";

export interface Reader {
  /** Returns false for a record of another format. */
  read(record: JsonObject, log: LogState): boolean;
  /** A session log has many kinds of line that say nothing about calls; they are not reported as unreadable. */
  isSessionLog?: boolean;
}
