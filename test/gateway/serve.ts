import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { CLI, start, until } from "../helpers/processes.js";

/** With Node's own client, which lets us set any header and path. `send` writes the body. */
export async function exchange(url, options = {}, send = (outgoing) => outgoing.end()) {
  const outgoing = request(url, { agent: false, ...options }).on("error", () => {});
  send(outgoing);
  const [response] = await once(outgoing, "response");
  const body = await text(response);
  outgoing.destroy();
  return { status: response.statusCode, headers: response.headers, body };
}

/** The command, on a free port of loopback. */
export async function serve(flags, options = {}) {
  const started = start([process.execPath, CLI, "gateway", "--listen", "0", ...flags], options);
  return { ...started, url: await until(() => /listening on (\S+)/.exec(started.output.stderr)?.[1]) };
}
