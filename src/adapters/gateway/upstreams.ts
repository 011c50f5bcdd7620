import { isForInference } from "../../dialects/index.js";
import { splitQuery } from "../../net/headers.js";
import type { Router } from "./routes.js";

export interface NamedUpstream {
  /** Undefined for the one that is served at the root. */
  name: string | undefined;
  url: URL;
}

const NAME = /^[a-z\d][\w.-]*$/i;
/** How the APIs' own paths start. */
const API_ROOT = /^(?:api|v\d[a-z\d]*)$/;

const firstSegment = (path: string): string => /^\/([^/?]*)/.exec(path)?.[1] ?? "";

export function checkHasNoKey({ username, password }: URL): void {
  if (username || password) throw new Error("give the key to the client, not in the upstream's address");
}

function checkUpstreams(upstreams: readonly NamedUpstream[], unnamed: URL | undefined): void {
  for (const [index, { name, url }] of upstreams.entries()) {
    checkHasNoKey(url);
    if (upstreams.findIndex((other) => other.name === name) < index)
      throw new Error(
        name === undefined
          ? "two upstreams have no name; name them, as in --upstream local=URL"
          : `two upstreams are named ${name}`,
      );
    if (name === undefined) continue;
    if (!NAME.test(name)) throw new Error("an upstream's name takes only letters, digits, dots, - and _");
    if (name === "toolmend" || API_ROOT.test(name) || name === firstSegment(unnamed?.pathname ?? ""))
      throw new Error(`an upstream cannot be named ${name}, since paths under /${name} have another use`);
  }
}

/** Serves each upstream under its name, and one without a name at the root. */
export function routerFor(upstreams: readonly NamedUpstream[]): Router {
  const byName = new Map(upstreams.map(({ name, url }) => [name, url]));
  const unnamed = byName.get(undefined);
  checkUpstreams(upstreams, unnamed);
  if (unnamed && byName.size === 1) return (url) => ({ upstream: unnamed, url });
  return (url) => {
    const name = firstSegment(url);
    const upstream = byName.get(name);
    if (upstream) return { upstream, url: url.slice(name.length + 1).replace(/^\/?/, "/"), prefix: `/${name}` };
    if (!unnamed) return undefined;
    // Any other path may hold a mistyped name, and its key is not meant for this upstream.
    const isOwn =
      API_ROOT.test(name) ||
      (name !== "" && name === firstSegment(unnamed.pathname)) ||
      ["GET", "POST"].some((method) => isForInference(method, splitQuery(url)[0]));
    return isOwn ? { upstream: unnamed, url } : undefined;
  };
}
