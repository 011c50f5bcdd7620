const VERSION = /\/v\d[a-z\d]*$/;

/** Where a request goes. */
export interface Target {
  upstream: URL;
  /** The request's path and query, after any route's prefix. */
  url: string;
}

/** Gives the target of a request's URL, or undefined if there is no route for it. */
export type Router = (url: string) => Target | Promise<Target> | undefined;

/** The path and query to ask the upstream for. A `/v1` that both the upstream's address and the request have counts once. */
export function upstreamPath({ upstream, url }: Target): string {
  const base = upstream.pathname.replace(/\/+$/, "");
  const [path = "", ...query] = url.split("?");
  const startsWith = (prefix: string | undefined): prefix is string =>
    Boolean(prefix) && `${path}/`.startsWith(`${prefix}/`);
  const version = VERSION.exec(base)?.[0];
  // A client that adds `/v1` by itself means the API's version, even where the upstream calls that `/v4`.
  const repeated = [base, version, version && "/v1"].find(startsWith) ?? "";
  // Ollama's own API stands beside its `/v1`. Its command line first asks `/` whether the server is up.
  const isBesideVersion = version === "/v1" && repeated === "" && (path.startsWith("/api/") || path === "/");
  const root = isBesideVersion ? base.slice(0, -version.length) : base;
  const search = [upstream.search.slice(1), query.join("?")].filter(Boolean).join("&");
  return (root + path.slice(repeated.length) || "/") + (search && `?${search}`);
}
