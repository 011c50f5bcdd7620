import type { Env } from "./types.js";

/** The variables that make a program reach the gateway directly. To a proxy, 127.0.0.1 would be its own machine. */
export function bypassProxy(env: Env): Env {
  if (!Object.entries(env).some(([name, value]) => value && /^(?:https?|all)_proxy$/i.test(name))) return {};
  // A `*` counts only when it stands alone.
  const extend = (list: string | undefined): string =>
    list === "*" ? list : [list, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: extend(env.NO_PROXY || env.no_proxy), no_proxy: extend(env.no_proxy || env.NO_PROXY) };
}
