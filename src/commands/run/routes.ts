import { randomUUID } from "node:crypto";
import { isApiRoot, type Target } from "../../adapters/gateway/routes.js";
import { dialectAt } from "../../dialects/index.js";
import type { Addresses, BaseStyle } from "../../launch/types.js";
import { splitQuery } from "../../net/headers.js";
import { isOllama } from "./ollama.js";

function pathIn(style: BaseStyle, { pathname }: URL): string {
  const path = pathname.replace(/\/+$/, "");
  if (style === "bare") return path.replace(/\/v1(?:beta)?$/, "");
  return isApiRoot(path) ? path : `${path}/v1`;
}

function parseAddress(text: string, source: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Error(`${source} is not an http:// or https:// address; correct it, or give --upstream`);
  if (url.username || url.password)
    throw new Error(`${source} holds a user name or password; give the key to the agent instead`);
  return url;
}

/** Hands out the gateway's addresses, one for each provider, and knows where each of them leads. */
export class Routes implements Addresses {
  /** Where the gateway listens. */
  origin = "";
  readonly #upstreams = new Map<string, URL>();
  /** Routes that lead to `--upstream` if that turns out to be an Ollama, and else to the user's own. */
  readonly #ollamaRoutes = new Map<string, URL>();
  #isUpstreamOllama: Promise<boolean> | undefined;
  readonly #secret = randomUUID();
  #replacedOrigin: string | undefined;

  constructor(readonly upstream?: URL) {}

  to(address: string, source: string): string {
    const url = parseAddress(address, source);
    return this.#add(url, url.pathname.replace(/\/+$/, ""));
  }

  toUpstream(style: BaseStyle): string | undefined {
    return this.upstream && this.#add(this.upstream, pathIn(style, this.upstream));
  }

  toOllama(address: string, source: string): string {
    const route = `ollama/${this.#ollamaRoutes.size + 1}`;
    this.#ollamaRoutes.set(route, parseAddress(address, source));
    return `${this.origin}/${route}`;
  }

  /** Leads to whichever origin is added to it. The secret keeps the machine's other users from relaying through it. */
  get open(): string {
    return `${this.origin}/${this.#secret}`;
  }

  find(url: string): Target | Promise<Target> | undefined {
    const [, id = "", place = "", rest = ""] = /^\/([^/]+)\/([^/?]+)(.*)$/.exec(url) ?? [];
    if (id === this.#secret) return this.#findOpen(decodeURIComponent(place), rest);
    const ollama = this.#ollamaRoutes.get(`${id}/${place}`);
    if (ollama) return this.#chooseOllama(ollama).then((upstream) => ({ upstream, url: rest }));
    const upstream = this.#upstreams.get(`${id}/${place}`);
    return upstream && { upstream, url: rest };
  }

  async #chooseOllama(own: URL): Promise<URL> {
    if (!this.upstream) return own;
    const bare = new URL(this.upstream);
    bare.pathname = pathIn("bare", this.upstream);
    this.#isUpstreamOllama ??= isOllama(bare);
    return (await this.#isUpstreamOllama) ? bare : own;
  }

  #add({ origin, host, search }: URL, path: string): string {
    // Agents choose compatibility settings by looking for a provider's host in their base URL.
    const route = `${this.#upstreams.size + 1}/${host.replace(/[^\w.-]/g, "-")}`;
    this.#upstreams.set(route, new URL(origin + search));
    return `${this.origin}/${route}${path}`;
  }

  #findOpen(origin: string, url: string): Target {
    const { upstream } = this;
    // Only the first provider is replaced, or a change of model would send another provider's key there too.
    this.#replacedOrigin ??= origin;
    const [path, query] = splitQuery(url);
    const dialect = dialectAt(path);
    if (!upstream || !dialect || origin !== this.#replacedOrigin) return { upstream: new URL(origin), url };
    const base = dialect.apiRoot === "/v1" ? pathIn("versioned", upstream) : pathIn("bare", upstream) + dialect.apiRoot;
    return {
      upstream: new URL(upstream.origin + upstream.search),
      url: base + dialect.endpoint.exec(path)?.[0] + query,
    };
  }
}
