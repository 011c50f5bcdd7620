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
  failed: number;
  slips: number;
  noResult: number;
}

/** A rule, a problem, or why a call or a reply failed. `kind` is also the name of the filter that finds its calls. */
export interface Cause {
  kind: "rule" | "problem" | "cause" | "reply";
  name: string;
  /** A sentence, with code between backticks. */
  description: string;
}

export type CountedCause = Cause & { calls: number };

export interface Rated {
  calls: number;
  checked: number;
  malformedRate: number;
  /** Its calls, and the replies in which a call was lost. */
  tries: number;
  slipRate: number;
  /** Null where no call's result is known. */
  failureRate: number | null;
  /** The lowest rates of slips and of failures that the counts support, by which the page orders and shades. */
  lowestRate: number;
  lowestFailureRate: number;
  rising: boolean;
}

export interface ModelView extends Rated, Totals {
  model: string;
  /** Replies in which a call was lost. */
  lost: number;
  /** The rules and problems of its malformed calls, the most frequent first. */
  causes: CountedCause[];
  /** The causes of its failed calls, likewise. */
  failures: CountedCause[];
  /** All that explains it: the causes of its slips, and then those of its other failures. */
  reasons: CountedCause[];
  byServer?: { server: string; calls: number; slips: number; failed: number }[];
}

/** How the first model compares with the others. */
export type Standing = "only" | "worst" | "close" | "too-few" | "others-too-few";

export interface ContextView {
  model: string;
  server?: string;
  requests: number;
  meanTokens: number;
  peakTokens: number;
  window: number | null;
  meanShare: number | null;
  peakShare: number | null;
  saturated: number;
  bands: Record<
    "upTo" | "requests" | "calls" | "malformed" | "loops" | "followed" | "failed" | "slips" | "lowestRate",
    number
  >[];
  /** The prompt size above which the malformed rate is significantly higher, if there is one. */
  slipsAbove: number | null;
  verdict: { isWorse: boolean; text: string };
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
  worth: Record<"savedTurns" | "savedTokens" | "retries" | "retryTokens" | "retriesWorked" | "retriesFailed", number>;
  /** Sentences on what toolmend was worth, or would have been. */
  notes: string[];
  /** Worst first. */
  models: ModelView[];
  standing: Standing;
  pairs: (Rated & { model: string; tool: string })[];
  rules: { rule: string; description: string; calls: number; succeeded: number; failed: number }[];
  problems: CountedCause[];
  /** The model's slips first. */
  failures: (CountedCause & { isSlip: boolean; share: number; usualTool: string })[];
  failedReplies: {
    model: string;
    server: string;
    cause: string;
    description: string;
    count: number;
    rescued: number;
  }[];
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
  /** How many pairs had a slip or a failed call. */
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
  failure: Cause | null;
  /** The file and line of its log. */
  source: string | null;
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
