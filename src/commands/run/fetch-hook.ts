import { DIALECTS } from "../../dialects/index.js";
import type { Launch, OpenRoute } from "../../launch/types.js";

export function openRouteAt(address: string): OpenRoute {
  const endpoints = DIALECTS.map(({ endpoint, namesModelInPath }) => ({
    // Python cannot look behind by a varying length. The gateway passes on what is then caught in vain.
    source: endpoint.source.replace(/^\(\?<![^)]*\)/, ""),
    namesModelInPath: Boolean(namesModelInPath),
  }));
  return { address, endpoints };
}

/**
 * Writes a module for an agent that loads plug-ins, which sends its model requests through the gateway. Each request
 * names its own provider, so the agent's configs, logins and built-in addresses need no second reading here.
 */
export function writeFetchHook({ address, endpoints }: OpenRoute, writeTemporary: Launch["writeTemporary"]): string {
  return writeTemporary(
    "toolmend.js",
    `const ROUTE = ${JSON.stringify(address)};
const ENDPOINTS = ${JSON.stringify(endpoints)};

function asksModel(url, body) {
  if (typeof body !== "string" || url.href.startsWith(ROUTE)) return false;
  const endpoint = ENDPOINTS.find(({ source }) => new RegExp(source).test(url.pathname));
  if (!endpoint || endpoint.namesModelInPath) return Boolean(endpoint);
  // MCP servers and chat services have a /messages too.
  try {
    return typeof JSON.parse(body).model === "string";
  } catch {
    return false;
  }
}

export default async function toolmend() {
  globalThis.fetch = new Proxy(globalThis.fetch, {
    apply(fetch, self, [input, init]) {
      const url = URL.canParse(input) && new URL(input);
      if (!url || !asksModel(url, init?.body)) return fetch(input, init);
      return fetch(ROUTE + "/" + encodeURIComponent(url.origin) + url.pathname + url.search, init);
    },
  });
  return {};
}
`,
  );
}
