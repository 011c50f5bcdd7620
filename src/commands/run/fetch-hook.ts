import { DIALECTS } from "../../dialects/index.js";
import type { Launch } from "../../launch/types.js";

const ENDPOINTS = DIALECTS.map(({ endpoint, namesModelInPath }) => ({ source: endpoint.source, namesModelInPath }));

/**
 * Writes a module for an agent that loads plug-ins, which sends its model requests through the gateway. Each request
 * names its own provider, so the agent's configs, logins and built-in addresses need no second reading here.
 */
export function writeFetchHook(route: string, writeTemporary: Launch["writeTemporary"]): string {
  return writeTemporary(
    "toolmend.js",
    `const ROUTE = ${JSON.stringify(route)};
const ENDPOINTS = ${JSON.stringify(ENDPOINTS)};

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
