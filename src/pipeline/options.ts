import type { RepairOptions } from "../mender/types.js";

export const MODES = ["repair", "strict", "observe"] as const;

export type Mode = (typeof MODES)[number];

export interface LoopEvent {
  model: string;
  server: string;
  tool: string;
  /** How often this call has failed with no success in between. */
  failures: number;
  /** The tools of the calls that repeat, ending with this one. */
  cycle: string[];
  cause: string;
  callId: string | undefined;
}

export interface ConversationOptions {
  /** False switches loop detection off. `refuseAfter` stops sending a call once it has failed that often. */
  loops?: boolean | { refuseAfter?: number | undefined } | undefined;
  /** False switches off the signature that follows a second refusal in a row. */
  reminders?: boolean | undefined;
  /** False keeps a repeated note at its full length. */
  shortenNotes?: boolean | undefined;
  /** Called once when a loop is found, so that a harness can reset its context. */
  onLoop?: ((event: LoopEvent) => void) | undefined;
}

export interface PipelineOptions extends RepairOptions, ConversationOptions {
  /** What becomes of invalid calls. The default is `repair`. */
  mode?: Mode | undefined;
  /** The name under which the tools' server is counted. */
  server?: string | undefined;
}
