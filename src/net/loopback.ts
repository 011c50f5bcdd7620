import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";

export function isLoopbackName(hostname: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\]|::1)$/i.test(hostname);
}

/** The name in a `Host` or `Origin` header, or an address, as a URL spells it. */
export function hostnameIn(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const url = text.includes("://") ? text : `http://${isIPv6(text) ? `[${text}]` : text}`;
  return URL.canParse(url) ? new URL(url).hostname : undefined;
}

/** Whether a `Host` or `Origin` header names this machine. Any other name may be a web page's DNS rebinding. */
export function namesLoopback(header: string | undefined): boolean {
  return isLoopbackName(hostnameIn(header) ?? "");
}

/** Starts listening, and returns the origin to connect to. */
export async function listen(server: Server, port: number, host = "127.0.0.1"): Promise<string> {
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(
      `cannot listen on ${host}:${port}: ${error.code === "EADDRINUSE" ? "the port is in use; choose another" : error.message}`,
    );
  });
  return `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}
