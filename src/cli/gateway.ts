import { startGateway } from "../adapters/gateway/server.js";
import type { ContextOptions, ContextSizes } from "../context/sizes.js";
import { sizesOf, thresholdPastWindow } from "../context/sizes.js";
import type { ModelApiOptions, SaturationEvent } from "../model-api/options.js";
import { saturationNotice } from "../model-api/prompt-meter.js";
import type { Watcher } from "../pipeline/pipeline.js";
import { log } from "./io/log.js";
import type { ServingFlags } from "./serving.js";
import { closeOnSignal, keepHeapSmall, resolveOptions } from "./serving.js";

export interface GatewayFlags extends ServingFlags, Partial<ContextSizes> {
  upstream?: URL;
  listen?: number;
}

const FLAG_NAMES = { maskAbove: "--mask-above", resetAbove: "--reset-above" };

/** The config's sizes, with the flags over them. */
function contextFrom(flags: GatewayFlags, configured: ContextOptions | undefined): ContextSizes {
  const { window, maskAbove, resetAbove } = { ...sizesOf(configured), ...flags };
  const sizes = { window, maskAbove, resetAbove };
  const past = thresholdPastWindow(sizes);
  if (past) throw new Error(`${flags[past.name] ? FLAG_NAMES[past.name] : `context.${past.name}`}: ${past.fault}`);
  return sizes;
}

/** `onSaturation` is the command's own listener, beside any in the config. */
export async function gatewayOptions(
  flags: GatewayFlags,
  onSaturation: (event: SaturationEvent) => void,
): Promise<ModelApiOptions & Watcher> {
  if (flags.upstream?.username || flags.upstream?.password)
    throw new Error("--upstream: give the key to the client, not in this address");
  const options = await resolveOptions(flags);
  return {
    ...options,
    // A config's `model` is there for the MCP proxy, which cannot see the model. Here each request names its own.
    model: undefined,
    server: undefined,
    context: contextFrom(flags, options.context),
    onSaturation(event) {
      onSaturation(event);
      return options.onSaturation?.(event);
    },
  };
}

export async function gateway(flags: GatewayFlags & { upstream: URL; listen: number }): Promise<void> {
  const { upstream } = flags;
  const options = await gatewayOptions(flags, (event) => log(saturationNotice(event)));
  const running = await startGateway((url) => ({ upstream, url }), flags.listen, options);
  keepHeapSmall();
  closeOnSignal(running);
  log(`listening on ${running.origin} for ${upstream.host}`);
}
