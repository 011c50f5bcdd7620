import { ServerProcess } from "../adapters/mcp/stdio/server-process.js";
import { log } from "./io/log.js";
import type { ServingFlags } from "./serving.js";
import { closeOnSignal, keepHeapSmall, resolveOptions } from "./serving.js";

export interface ProxyFlags extends ServingFlags {
  listen?: number;
  url?: URL;
  host: string;
  allowOrigin?: string[];
}

export async function proxy([command, ...args]: string[], flags: ProxyFlags): Promise<void> {
  const { listen, url } = flags;
  if (command !== undefined && listen === undefined && url === undefined) {
    const options = await resolveOptions(flags);
    // The server starts first, so that our own loading overlaps with its.
    const server = await ServerProcess.start(command, args);
    const { runStdioProxy } = await import("../adapters/mcp/stdio/proxy.js");
    keepHeapSmall();
    process.exit(await runStdioProxy(server, options));
  }
  if (command !== undefined || listen === undefined || url === undefined) {
    throw new Error("give either a server's command after --, or both --listen PORT and --url URL");
  }
  const { startHttpProxy } = await import("../adapters/mcp/http/proxy.js");
  const running = await startHttpProxy(
    { url, port: listen, host: flags.host, allowedOrigins: flags.allowOrigin ?? [] },
    await resolveOptions(flags),
  );
  closeOnSignal(running);
  log(`listening on ${running.endpoint}`);
}
