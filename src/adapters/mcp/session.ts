import { LRUCache } from "lru-cache";
import { Conversation } from "../../pipeline/conversation.js";
import { CallQueue } from "./call-queue.js";
import { Catalog } from "./catalog.js";
import type { McpSetup } from "./setup.js";
import { SuspendedCalls } from "./suspended-calls.js";

const MAX_CONVERSATIONS = 64;

/** What is known of one client's dealings with one server. */
export class Session {
  readonly catalog: Catalog;
  readonly suspended: SuspendedCalls;
  readonly queue = new CallQueue();
  readonly #conversations = new LRUCache<string, Conversation>({ max: MAX_CONVERSATIONS });
  clientName: string | undefined;
  serverName: string | undefined;

  constructor(readonly setup: McpSetup) {
    this.catalog = new Catalog(setup.pipeline.tools, setup.warn);
    this.suspended = new SuspendedCalls(setup.pipeline);
  }

  /** One connection may serve several conversations, where the host names them. */
  conversation(name = ""): Conversation {
    let conversation = this.#conversations.get(name);
    if (!conversation) {
      conversation = new Conversation(this.setup.options);
      this.#conversations.set(name, conversation);
    }
    return conversation;
  }
}
