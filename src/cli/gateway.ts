import { isBeyondLoopback } from "../adapters/gateway/access.js";
import { type RunningGateway, startGateway } from "../adapters/gateway/server.js";
import { type NamedUpstream, routerFor } from "../adapters/gateway/upstreams.js";
import type { Config } from "../commands/config-file.js";
import type { ContextOptions, ContextSizes } from "../context/sizes.js";
import { sizesOf, thresholdPastWindow } from "../context/sizes.js";
import { warnOnce } from "../mender/warnings.js";
import type { SaturationEvent } from "../model-api/options.js";
import { saturationNotice } from "../model-api/prompt-meter.js";
import type { Watcher } from "../pipeline/pipeline.js";
import { storeFile } from "../telemetry/store/database.js";
import { Spool } from "../telemetry/store/spool.js";
import { plural } from "../text/display.js";
import { log } from "./io/log.js";
import type { ServingFlags } from "./serving.js";
import { closeOnSignal, keepHeapSmall, optimiseEarly, resolveOptions } from "./serving.js";

export interface GatewayFlags extends ServingFlags, Partial<ContextSizes> {}

interface ServiceFlags extends GatewayFlags {
  upstream?: NamedUpstream[];
  listen: number;
  host: string;
  allowHost?: string[];
}

const DRAIN_SECONDS = 30;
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
  usualStore?: Config["store"],
): Promise<Config & Watcher & { model: undefined }> {
  const options = await resolveOptions(flags, usualStore);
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

/** The config's upstreams, with the flags over them. */
function upstreamsFrom({ upstream: given = [] }: ServiceFlags, configured: Config["upstreams"] = {}): NamedUpstream[] {
  const others = Object.entries(configured)
    .filter(([name]) => !given.some((upstream) => upstream.name === name))
    .map(([name, url]) => ({ name, url: new URL(url) }));
  if (given.length + others.length === 0)
    throw new Error("give the API to stand in front of, as --upstream <url> or as upstreams in the config");
  return [...given, ...others];
}

function sharingNotice(store: Config["store"]): string {
  const kept = {
    calls: "Everybody's faulty calls are stored",
    counts: "Only counts are stored",
    off: "Nothing is stored",
  };
  return `whoever reaches this gateway can use its upstream, since it has no login. It relays only inference, token counts, embeddings and model information. ${kept[store ?? "counts"]}`;
}

async function finishReplies({ repliesInFlight, drain }: RunningGateway): Promise<void> {
  const replies = (): string => plural(repliesInFlight(), "request");
  const drained = drain(DRAIN_SECONDS * 1000);
  if (repliesInFlight() > 0) log(`waiting up to ${DRAIN_SECONDS} s for ${replies()}; a second signal stops at once`);
  await drained;
  if (repliesInFlight() > 0) log(`cutting off ${replies()} after ${DRAIN_SECONDS} s`);
}

export async function gateway(flags: ServiceFlags): Promise<void> {
  const reach = { host: flags.host, allowedHosts: flags.allowHost };
  const isShared = isBeyondLoopback(reach);
  const options = await gatewayOptions(flags, (event) => log(saturationNotice(event)), isShared ? "counts" : "calls");
  const upstreams = upstreamsFrom(flags, options.upstreams);
  const router = routerFor(upstreams);
  keepHeapSmall();
  const { startPrometheus } = await import("../telemetry/otel/prometheus.js");
  const metrics = await startPrometheus(warnOnce(options.onWarning));
  if (options.store !== "off") Spool.for(storeFile(options.home)).open();
  const running = await startGateway(router, { ...reach, port: flags.listen, metrics }, options);
  optimiseEarly();
  closeOnSignal({ close: () => finishReplies(running).then(running.close) });
  const served = upstreams.map(({ name, url }) => (name === undefined ? url.host : `${url.host} under /${name}`));
  log(`listening on ${running.origin} for ${served.join(", ")}`);
  if (isShared) log(sharingNotice(options.store));
}
