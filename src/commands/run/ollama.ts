import { asObject } from "../../json/values.js";
import { UpstreamClient } from "../../net/upstream-client.js";

const OLLAMA_PORT = "11434";
const WAIT_FOR_VERSION = 3000;

/** The address that Ollama's clients make of `OLLAMA_HOST`. The variable is also what its server binds. */
export function ollamaAddress(value = ""): string {
  const text = value.trim().replace(/^["']|["']$/g, "");
  if (text === "ollama.com") return "https://ollama.com";
  const [, scheme, place = "", path] = /^(\w+:\/\/)?([^/]*)(.*)$/s.exec(text) as RegExpExecArray;
  const bracketed = /^[^[]*:.*:/.test(place) && !place.includes("@") ? `[${place}]` : place;
  // To bind every address is to bind loopback too, and not every system can connect to 0.0.0.0.
  const host = bracketed.replace(/^(?:0\.0\.0\.0)?(?=:|$)/, "127.0.0.1").replace(/^\[::\]/, "[::1]");
  return `${scheme ?? "http://"}${host}${scheme || /:\d+$/.test(host) ? "" : `:${OLLAMA_PORT}`}${path}`;
}

/** Whether an Ollama is at this address, which has no `/v1`. It is asked only if the address does not tell. */
export async function isOllama({ origin, port, hostname, pathname, search }: URL): Promise<boolean> {
  if (port === OLLAMA_PORT || hostname === "ollama.com") return true;
  const client = new UpstreamClient();
  try {
    const { body } = await client.send({
      origin,
      path: `${pathname.replace(/\/$/, "")}/api/version${search}`,
      method: "GET",
      headers: {},
      body: undefined,
      signal: AbortSignal.timeout(WAIT_FOR_VERSION),
    });
    return typeof asObject(await body.json()).version === "string";
  } catch {
    return false;
  } finally {
    await client.close();
  }
}
