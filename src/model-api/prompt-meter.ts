import { LRUCache } from "lru-cache";
import { CHARACTERS_PER_TOKEN } from "../context/estimate.js";
import { estimateRequest } from "../context/shorten.js";
import type { ContextSizes } from "../context/sizes.js";
import { thresholdPastWindow } from "../context/sizes.js";
import type { Dialect, ModelRequest } from "../dialects/types.js";
import type { Warn } from "../mender/warnings.js";
import { guarded } from "../mender/warnings.js";
import type { Origin } from "../pipeline/pipeline.js";
import type { CallRecorder, CountedPrompt } from "../pipeline/recording.js";
import { SATURATED_SHARE } from "../pipeline/recording.js";
import type { Arrival } from "./arrival.js";
import type { ConversationKeys } from "./conversation-keys.js";
import { conversationKeys } from "./conversation-keys.js";
import { ModelWindows } from "./model-windows.js";
import type { ModelApiOptions, SaturationEvent } from "./options.js";
import type { ServerFacts } from "./pending-request.js";
import { isOverflow, windowNamedIn } from "./remedies/overflow.js";
import type { ReviewListener } from "./reply-review.js";
import { asBuffer } from "./transport.js";
import type { Upstream } from "./upstream.js";

const MAX_CONVERSATIONS = 10_000;
/** Some servers leave cached tokens out of their count, so only a far lower one is a sign of a cut. */
const CUT_FACTOR = 3;
const SMALLEST_WINDOW = 2048;
const NOT_RESCUED = { rescued: false, retries: 0, retryTokens: 0 };

type PromptSize = CountedPrompt & { model: string; server: string };

/** What is kept of a request for counting it, once the model has answered. */
export interface Prompt {
  /** As the request names it, which is how the upstream lists it. */
  model: string;
  session: string | undefined;
  /** Where the request or the options give it. */
  window: number | undefined;
  /** A quick bound on the estimate. */
  mostTokens: number;
  /** Stands in where the reply gives no usage. Undefined if the server holds more of the prompt than we can see. */
  estimate(): number | undefined;
  keys: ConversationKeys | undefined;
}

/** A prompt that has gone upstream. */
export interface AskedPrompt extends Pick<ReviewListener, "countFailure"> {
  prompt: Prompt;
  origin: Origin;
  upstream: Upstream;
  server: ServerFacts;
}

function truncationNotice(model: string, sent: number, read: number, window: number): string {
  const [about, only, size] = [sent, read, window].map((tokens) => tokens.toLocaleString("en"));
  return `a prompt of about ${about} tokens does not fit the window of ${model} (${size}), and the server read only ${only} of them. It drops the oldest messages, the task first. Raise the window: for Ollama, set OLLAMA_CONTEXT_LENGTH where ollama serve starts, or options.num_ctx in a request to /api/chat`;
}

export function saturationNotice({ model, share, window }: SaturationEvent): string {
  return `a conversation filled ${Math.round(100 * share)}% of the window of ${model} (${window.toLocaleString("en")} tokens), so consider a fresh start with toolmend handoff`;
}

/** Counts how full each prompt is, and tells of one that is nearly full or does not fit. */
export class PromptMeter {
  readonly #windows = new ModelWindows();
  readonly #told = new LRUCache<string, true>({ max: MAX_CONVERSATIONS });
  readonly #onSaturation: ((event: SaturationEvent) => void) | undefined;

  constructor(
    private readonly recorder: CallRecorder,
    private readonly sizes: ContextSizes,
    onSaturation: ModelApiOptions["onSaturation"],
    private readonly warn: Warn,
  ) {
    this.#onSaturation = guarded("onSaturation", onSaturation, warn);
  }

  describe(dialect: Dialect, body: Uint8Array, request: ModelRequest, session: string | undefined): Prompt {
    const isWhole = request.continues === undefined;
    return {
      model: request.model ?? "",
      session,
      window: request.window ?? this.sizes.window,
      mostTokens: body.length / CHARACTERS_PER_TOKEN,
      estimate: () =>
        isWhole ? Math.round(estimateRequest(dialect, JSON.parse(asBuffer(body).toString()))) : undefined,
      keys: this.#onSaturation && conversationKeys(request, session),
    };
  }

  /** Whether anybody hears of a prompt's size. If not, the upstream need not be asked for its windows. */
  get #isHeard(): boolean {
    return Boolean(this.#onSaturation ?? this.sizes.maskAbove ?? this.sizes.resetAbove) || this.recorder.isCounting;
  }

  /** For the start of a reply, so that the list of models can come meanwhile. */
  prepare({ prompt, upstream }: AskedPrompt): void {
    if (this.#isHeard && prompt.window === undefined) void this.#windows.listedBy(upstream);
  }

  /** Counts a prompt that has been answered, and gives its size. */
  measure({ reply, error }: Arrival, asked: AskedPrompt): number | undefined {
    const { prompt, upstream, origin, server } = asked;
    if (error && isOverflow(error)) {
      this.#windows.learn(upstream, prompt.model, windowNamedIn(error));
      return void asked.countFailure({ cause: "overflow", ...NOT_RESCUED });
    }
    if (!reply) return undefined;
    const { promptTokens: read = 0 } = reply;
    const leastWindow = prompt.window ?? (server.isOllama ? 0 : SMALLEST_WINDOW);
    const mayBeCut = read > 0 && prompt.mostTokens > Math.max(CUT_FACTOR * read, leastWindow);
    const tokens = this.#isHeard ? read || prompt.estimate() : undefined;
    if (tokens === undefined && !mayBeCut) return undefined;

    const use = (window: number | undefined): void => {
      const { model = "unknown", server: host = "unknown" } = origin;
      if (tokens !== undefined) this.#count({ model, server: host, tokens, window }, prompt, reply.id);
      if (mayBeCut && window !== undefined && prompt.mostTokens > window) this.#tellIfCut(asked, read, window);
    };
    // Ollama's other dialects do not say whose they are. A hosted API is spared the question.
    const mayBeOllama = server.isOllama || (mayBeCut && upstream.listAddress.startsWith("http:"));
    const window = prompt.window ?? this.#windows.of(upstream, prompt.model, mayBeOllama);
    if (window instanceof Promise) void window.then(use);
    else use(window);
    return tokens;
  }

  #tellIfCut({ prompt, origin: { model = "unknown" }, countFailure }: AskedPrompt, read: number, window: number): void {
    const sent = prompt.estimate() ?? 0;
    if (sent <= window || sent <= CUT_FACTOR * read) return;
    countFailure({ cause: "truncated", ...NOT_RESCUED });
    this.warn(truncationNotice(model, sent, read, window), `truncated ${model}`);
  }

  close(): Promise<void> {
    return this.#windows.close();
  }

  #count(size: PromptSize, { keys, session }: Prompt, replyId: string | undefined): void {
    const { model, tokens, window } = size;
    this.recorder.recordPrompt(size);
    if (window === undefined) return;
    const past = thresholdPastWindow({ ...this.sizes, window });
    if (past) this.warn(`${past.name} for ${model}: ${past.fault}`);
    if (keys && tokens > SATURATED_SHARE * window && this.#isNews(keys, replyId))
      this.#onSaturation?.({ ...size, window, share: tokens / window, conversation: session });
  }

  #isNews({ own, opening }: ConversationKeys, replyId: string | undefined): boolean {
    // A conversation that was full from its first request takes its opening's mark along.
    const wasTold = this.#told.has(own) || (opening !== undefined && this.#told.delete(opening));
    for (const key of [own, replyId]) if (key) this.#told.set(key, true);
    return !wasTold;
  }
}
