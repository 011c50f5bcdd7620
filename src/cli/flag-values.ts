import { isIPv6 } from "node:net";
import { InvalidArgumentError } from "commander";
import type { NamedUpstream } from "../adapters/gateway/upstreams.js";
import { SIZE_HINT, tokensIn } from "../context/sizes.js";
import { MAX_RETRIES } from "../model-api/limits.js";
import { hostnameIn } from "../net/loopback.js";

const MINUTES: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };

export function parsePort(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Give a port from 0 to 65535.");
  return Number(text);
}

export function parseCount(text: string): number {
  if (!/^#?\d{1,15}$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text.replace("#", ""));
}

export function parseUrl(text: string): URL {
  if (!/^https?:\/\//.test(text) || !URL.canParse(text))
    throw new InvalidArgumentError("Give an http:// or https:// address.");
  return new URL(text);
}

export function parseOnlyUpstream(text: string, earlier: URL | undefined): URL {
  if (earlier) throw new InvalidArgumentError("Give one upstream. Only toolmend gateway takes several.");
  return parseUrl(text);
}

/** `URL` or `NAME=URL`. */
export function addUpstream(text: string, earlier: NamedUpstream[] = []): NamedUpstream[] {
  const [, name, address = text] = /^([^=:]*)=(.*)$/s.exec(text) ?? [];
  return [...earlier, { name, url: parseUrl(address) }];
}

/** A name or an address alone. An empty one would have Node listen on every address. */
export function parseHost(text: string): string {
  const bare = text.replace(/^\[(.*)\]$/, "$1");
  if (!(isIPv6(bare) || /^[\p{L}\p{N}_.-]+$/u.test(bare)) || hostnameIn(bare) === undefined)
    throw new InvalidArgumentError("Give a name or an IP address, with no scheme, port or wildcard.");
  return bare;
}

export function addHost(text: string, earlier: string[] = []): string[] {
  return [...earlier, parseHost(text)];
}

export function parseRetries(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > MAX_RETRIES)
    throw new InvalidArgumentError(`Give a number from 0 to ${MAX_RETRIES}.`);
  return Number(text);
}

export function parseSize(text: string): number {
  const tokens = tokensIn(text);
  if (tokens === undefined) throw new InvalidArgumentError(`Give ${SIZE_HINT}.`);
  return tokens;
}

/** Only forms with one reading: `01/02/2030` has two. */
export function parseTime(text: string): number {
  const [, amount, unit = ""] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (MINUTES[unit] as number) * 60_000;
  const time = /^\d{4}-\d\d-\d\d(?:T.+)?$/.test(text) ? Date.parse(text) : Number.NaN;
  // `Date.parse` takes 31 February for a day in March.
  if (Number.isNaN(time) || !new Date(text.slice(0, 10)).toISOString().startsWith(text.slice(0, 10)))
    throw new InvalidArgumentError("Give an age such as 24h or 7d, or a date such as 2030-01-31.");
  return time;
}
