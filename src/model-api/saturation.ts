import { LRUCache } from "lru-cache";
import { estimateRequest } from "../context/shorten.js";
import type { ContextSizes } from "../context/sizes.js";
import { thresholdPastWindow } from "../context/sizes.js";
import type { Dialect, ModelReply, ModelRequest } from "../dialects/types.js";
import type { Warn } from "../mender/warnings.js";
import { guarded } from "../mender/warnings.js";
import type { Origin } from "../pipeline/pipeline.js";
import type { CallRecorder, CountedPrompt } from "../pipeline/recording.js";
import { SATURATED_SHARE } from "../pipeline/recording.js";
import type { ConversationKeys } from "./conversation-keys.js";
import { conversationKeys } from "./conversation-keys.js";
import type { WindowOf } from "./model-windows.js";
import { ModelWindows } from "./model-windows.js";
import type { ModelApiOptions, SaturationEvent } from "./options.js";
import { asBuffer } from "./transport.js";
import type { Upstream } from "./upstream.js";

const MAX_CONVERSATIONS = 10_000;

type PromptSize = CountedPrompt & { model: string; server: string };

/** What is kept of a request for counting it, once the model has answered. */
export interface Prompt {
  /** As the request names it, which is how the upstream lists it. */
  model: string | undefined;
  session: string | undefined;
  /** Stands in where the reply gives no usage. Undefined if the server holds more of the prompt than we can see. */
  estimate(): number | undefined;
  keys: ConversationKeys | undefined;
}

export function saturationNotice({ model, share, window }: SaturationEvent): string {
  return `a conversation filled ${Math.round(100 * share)}% of the window of ${model} (${window.toLocaleString("en")} tokens), so consider a fresh start with toolmend handoff`;
}

/** Counts how full each prompt is, and tells once of each conversation that is nearly full. */
export class SaturationMeter {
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

  /** Undefined when nobody would hear of the prompt, so that the upstream need not be asked for its list. */
  describe(dialect: Dialect, body: Uint8Array, request: ModelRequest, session: string | undefined): Prompt | undefined {
    const hasListener = Boolean(this.#onSaturation ?? this.sizes.maskAbove ?? this.sizes.resetAbove);
    if (!hasListener && !this.recorder.isCounting) return undefined;
    const isWhole = request.continues === undefined;
    return {
      model: request.model,
      session,
      estimate: () =>
        isWhole ? Math.round(estimateRequest(dialect, JSON.parse(asBuffer(body).toString()))) : undefined,
      keys: this.#onSaturation && conversationKeys(request, session),
    };
  }

  /** For the start of a reply, so that the list can come meanwhile. The result counts the prompt and gives its size. */
  begin(prompt: Prompt | undefined, origin: Origin, upstream: Upstream): (reply: ModelReply) => number | undefined {
    if (!prompt) return () => undefined;
    const { window } = this.sizes;
    const windows = window === undefined ? this.#windows.of(upstream) : () => window;
    return ({ id, promptTokens }) => {
      const tokens = promptTokens || prompt.estimate();
      if (tokens === undefined) return undefined;
      const count = (windowOf: WindowOf): void => {
        const { model = "unknown", server = "unknown" } = origin;
        this.#count({ model, server, tokens, window: windowOf(prompt.model ?? "") }, prompt, id);
      };
      if (windows instanceof Promise) void windows.then(count);
      else count(windows);
      return tokens;
    };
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
