// What the server sends the page. Types only, so that both sides can import them.

export interface Totals {
  calls: number;
  unchecked: number;
  repaired: number;
  rejected: number;
  tolerated: number;
  observed: number;
  toolErrors: number;
  loops: number;
  retries: number;
  retryTokens: number;
  repairedSucceeded: number;
  repairedFailed: number;
}

/** A rule or a problem. `kind` is also the name of the filter that finds its calls. */
export interface Cause {
  kind: "rule" | "problem";
  name: string;
  /** A sentence, with code between backticks. */
  description: string;
}

export interface Rated {
  calls: number;
  checked: number;
  malformedRate: number;
  /** The lowest malformed rate that the counts support, by which the page orders and shades. */
  lowestRate: number;
  rising: boolean;
}

export interface ModelView extends Rated, Totals {
  model: string;
  /** The most frequent first. */
  causes: (Cause & { calls: number })[];
}

export interface ContextView {
  model: string;
  requests: number;
  meanTokens: number;
  peakTokens: number;
  window: number | null;
  meanShare: number | null;
  peakShare: number | null;
  saturated: number;
  bands: { upTo: number; requests: number; calls: number; malformed: number; loops: number; lowestRate: number }[];
  /** The prompt size above which the malformed rate is significantly higher, if there is one. */
  slipsAbove: number | null;
}

export interface Point extends Totals {
  time: number;
  /** The point's place on the axis, counted in steps. */
  slot: number;
}

export type Names = Record<"model" | "server" | "tool", string[]>;

export interface Overview {
  /** Where the chosen time span starts. */
  since: number | null;
  fromLogs: boolean;
  totals: Totals;
  /** Worst first. */
  models: ModelView[];
  pairs: (Rated & { model: string; tool: string })[];
  rules: { rule: string; description: string; calls: number; succeeded: number; failed: number }[];
  problems: (Cause & { calls: number })[];
  timeline: { step: number; points: Point[] };
  context: ContextView[];
  /** All names in the store, and those that the other filters leave. */
  names: Names;
  choices: Names;
}

export interface NextStep {
  /** An entry for the config, a change for the tool's author to make, or something else that the user can do. */
  kind: "config" | "author" | "user";
  text: string;
  /** Text to copy. */
  snippet?: string;
}

export interface PairView extends ModelView {
  tool: string;
  steps: NextStep[];
}

export interface PairPage {
  pairs: PairView[];
  /** How many pairs had a malformed call or a tool error. */
  total: number;
}

export interface Line {
  mark: " " | "-" | "+";
  text: string;
}

export interface CallView {
  id: number;
  time: number;
  model: string;
  server: string;
  tool: string;
  /** The tool's name as it was sent. */
  name: string;
  outcome: string;
  observed: boolean;
  status: string | null;
  /** What became of the call, in a sentence. */
  verdict: string;
  causes: string[];
  findings: (Cause & { place: string; expected?: string })[];
  /** Headed diffs: the repair, a retry, a correction; or the arguments alone. */
  diffs: { title: string; lines: Line[] }[];
  sent: string;
  told: { title: string; text: string } | null;
  error: string | null;
  /** How the stored form differs from the call. */
  caveats: string[];
  /** The name, findings, error and caveats as plain lines. */
  remarks: string[];
}

export interface CallPage {
  calls: CallView[];
  hasMore: boolean;
  /** Whether any call is stored for the chosen time, model, server and tool. */
  hasStored: boolean;
}
