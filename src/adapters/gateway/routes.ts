import { dialectAt } from "../../dialects/index.js";
import { splitQuery } from "../../net/headers.js";

const LAST_VERSION = /\/v\d[a-z\d]*$/;
const ANY_VERSION = /\/v\d[a-z\d]*(?:\/|$)/;
/** Azure's deployments and ChatGPT's API for Codex have no version. */
const UNVERSIONED_ROOT = /\/openai\/deployments\/[^/]+$|\/backend-api\/codex$/;

/** Where a request goes. */
export interface Target {
  upstream: URL;
  /** The request's path and query, after any route's prefix. */
  url: string;
  /** The name that the upstream is served under, as `/NAME`. */
  prefix?: string;
}

/** Gives the target of a request's URL, or undefined if there is no route for it. */
export type Router = (url: string) => Target | Promise<Target> | undefined;

/** Whether endpoints follow this path at once, with no `/v1` between. */
export function isApiRoot(path: string): boolean {
  // A version before `/anthropic` is that of a gateway, such as Cloudflare's.
  return (ANY_VERSION.test(path) && !path.endsWith("/anthropic")) || UNVERSIONED_ROOT.test(path);
}

/** The upstream's own part of the path to ask for, and the client's. A `/v1` that both have counts once. */
export function pathParts({ upstream, url }: Target): [root: string, endpoint: string] {
  const base = upstream.pathname.replace(/\/+$/, "");
  const [path] = splitQuery(url);
  const startsWith = (prefix: string | false | undefined): prefix is string =>
    Boolean(prefix) && `${path}/`.startsWith(`${prefix}/`);
  const version = LAST_VERSION.exec(base)?.[0];
  // A client that adds `/v1` by itself means the API's root, even where the upstream calls that `/v4` or `/v1/openai`.
  const hasRoot = version !== undefined || (isApiRoot(base) && !dialectAt(path)?.namesModelInPath);
  const repeated = [base, version, hasRoot && "/v1"].find(startsWith) ?? "";
  // Ollama's own API stands beside its `/v1`. Its command line first asks `/` whether the server is up.
  const isBesideVersion = version === "/v1" && repeated === "" && (path.startsWith("/api/") || path === "/");
  return [isBesideVersion ? base.slice(0, -version.length) : base, path.slice(repeated.length)];
}

/** The path and query to ask the upstream for. */
export function upstreamPath(target: Target): string {
  const search = [target.upstream.search.slice(1), splitQuery(target.url)[1].slice(1)].filter(Boolean).join("&");
  return (pathParts(target).join("") || "/") + (search && `?${search}`);
}

/** A redirect within a named upstream stays under its name, or the client would take its key to another. */
export function redirectFor(target: Target, location: string): string {
  const from = target.upstream.origin + upstreamPath(target);
  if (!target.prefix || URL.canParse(location) || !URL.canParse(location, from)) return location;
  const { origin, pathname, search } = new URL(location, from);
  return origin === target.upstream.origin ? target.prefix + pathname + search : location;
}
