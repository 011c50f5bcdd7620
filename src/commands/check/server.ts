import { setTimeout as sleep } from "node:timers/promises";
import { openaiChatDialect } from "../../dialects/openai-chat/dialect.js";
import type { JsonObject } from "../../json/values.js";
import { asObject, asString, objectsIn, tryParseJson } from "../../json/values.js";
import { connectionFault, UpstreamClient } from "../../net/upstream-client.js";
import { nameList } from "../../text/display.js";
import type { Fetch, Spoken } from "./chat.js";
import { Chat, complaintIn } from "./chat.js";

/** Room for a model that thinks first, within the smallest usual window. */
const MAX_TOKENS = 2048;
const BUSY_STATUSES = [429, 502, 503, 504, 529];
const PAUSES_WHEN_BUSY = [1, 5, 20];
const LONGEST_PAUSE = 60;

export const GREETING = { messages: [{ role: "user", content: "Reply with the one word: ready" }] };

/** A model that has answered. */
export interface Greeted {
  model: string;
  chat: Chat;
  greeting: Spoken;
}

interface Received {
  status: number;
  type: string | undefined;
  text: string;
}

/** The user's model server. What no task could get past, such as a wrong key, ends the check with an error. */
export class Server {
  /** The address that `/chat/completions` and `/models` are added to. */
  readonly base: URL;
  readonly #client = new UpstreamClient();
  readonly #failure = new AbortController();
  readonly #signal: AbortSignal;
  readonly #pages = new Map<string, Promise<Received>>();

  constructor(
    upstream: URL,
    private readonly key: string | undefined,
    interrupted: AbortSignal,
  ) {
    this.base = new URL(upstream);
    this.base.pathname = upstream.pathname.replace(openaiChatDialect.endpoint, "").replace(/\/+$/, "") || "/v1";
    this.#signal = AbortSignal.any([interrupted, this.#failure.signal]);
  }

  /** `repairFetch` keeps the failure of a hidden request to itself, so a caller has to ask. */
  throwIfEnded(): void {
    this.#signal.throwIfAborted();
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  readonly fetch: Fetch = async (input, { method = "GET", body } = {}) => {
    const url = String(input);
    const receiving = (method === "GET" && this.#pages.get(url)) || this.#receive(new URL(url), method, body);
    if (method === "GET") this.#pages.set(url, receiving);
    const { status, type, text } = await receiving;
    return new Response(text || null, { status, headers: type ? { "content-type": type } : {} });
  };

  /** The JSON at a path beside `/chat/completions`, if there is any. */
  async get(path: string): Promise<unknown> {
    const response = await this.fetch(this.#address(path));
    return response.ok ? tryParseJson(await response.text()) : undefined;
  }

  async models(): Promise<string[]> {
    const list = await this.get("models");
    return [list, asObject(list).data].flatMap(objectsIn).flatMap(({ id }) => asString(id) ?? []);
  }

  async greet(model: string, settings: JsonObject = { temperature: 0, max_tokens: MAX_TOKENS }): Promise<Greeted> {
    const chat = new Chat(this.fetch, this.#address("chat/completions"), { model, ...settings });
    const greeting = await chat.ask(GREETING);
    if (greeting.turn) return { model, chat, greeting };
    // Some reasoning models refuse one or both.
    const taken = Object.entries(settings).filter(([name]) => !greeting.complaint.includes(name));
    if (taken.length < Object.keys(settings).length) return this.greet(model, Object.fromEntries(taken));

    const models = await this.models();
    const said = `${greeting.status}: ${greeting.complaint}`;
    // Ollama lists a model with its tag.
    const isUnlisted = models.length > 0 && !models.includes(model) && !models.includes(`${model}:latest`);
    throw new Error(
      isUnlisted && greeting.status < 500
        ? `the server has no model ${model} (${said}); it lists ${nameList(models)}`
        : `${this.base.href} gave no Chat Completions reply for the model ${model} (${said})`,
    );
  }

  #address(path: string): string {
    return new URL(`${this.base.pathname}/${path}${this.base.search}`, this.base).href;
  }

  #end(message: string): never {
    this.#failure.abort(new Error(message));
    throw this.#signal.reason;
  }

  async #receive(url: URL, method: string, body: unknown, pauses = PAUSES_WHEN_BUSY): Promise<Received> {
    const { retryAfter, ...received } = await this.#exchange(url, method, body);
    const said = `${received.status}: ${complaintIn(received.text)}`;
    // A key may be good for replies and not for the list of models.
    if (received.status === 401 || (method === "POST" && [402, 403].includes(received.status)))
      this.#end(
        this.key === undefined
          ? `the server wants a key (${said}); name the variable that holds it with --key-env`
          : `the server refused the key (${said})`,
      );
    if (method === "GET" || !BUSY_STATUSES.includes(received.status)) return received;
    const [pause, ...later] = pauses;
    if (pause === undefined) this.#end(`the server stays busy or unwell (${said})`);
    await sleep(1000 * Math.min(retryAfter >= 0 ? retryAfter : pause, LONGEST_PAUSE), 0, { signal: this.#signal });
    return this.#receive(url, method, body, later);
  }

  async #exchange(url: URL, method: string, body: unknown): Promise<Received & { retryAfter: number }> {
    const { key } = this;
    try {
      const response = await this.#client.send({
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers: { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) },
        body: typeof body === "string" ? Buffer.from(body) : undefined,
        signal: this.#signal,
      });
      const text = await response.body.text();
      return {
        status: response.statusCode,
        type: asString(response.headers["content-type"]),
        // An error may quote the key, and errors are printed.
        text: key && response.statusCode >= 400 ? text.replaceAll(key, "[key]") : text,
        retryAfter: Number(response.headers["retry-after"]),
      };
    } catch (error) {
      this.#end(`cannot reach ${url.origin}: ${connectionFault(error)}`);
    }
  }
}
