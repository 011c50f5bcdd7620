import type { Wordings } from "../history/wordings.js";

/** All that we know of one coding agent. */
export interface Agent {
  title: string;
  /** Matches the name that it gives itself in the `user-agent` header. */
  client: RegExp;
  /** The headers that name its conversation, then any that narrow it to a subagent's. */
  sessionHeaders: readonly string[];
  wordings: Wordings<readonly RegExp[]>;
}
