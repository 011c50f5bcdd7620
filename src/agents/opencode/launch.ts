import { pathToFileURL } from "node:url";
import type { ParseError } from "jsonc-parser";
import { hasFlag } from "../../launch/flags.js";
import { isOn, objectAt } from "../../launch/settings.js";
import type { Launch, Redirection } from "../../launch/types.js";

export function redirect(launch: Launch): Redirection {
  const { args, env } = launch;
  if (hasFlag(args, "--pure") || isOn(env.OPENCODE_PURE))
    throw new Error("it loads no plug-ins; leave out --pure and unset OPENCODE_PURE");
  if (args[0] === "attach" || hasFlag(args, "--attach"))
    throw new Error("its server makes the requests; start that with toolmend run -- opencode serve");
  const errors: ParseError[] = [];
  const config = objectAt(launch.parseJsonc(env.OPENCODE_CONFIG_CONTENT || "{}", errors, { allowTrailingComma: true }));
  if (errors.length > 0) throw new Error("OPENCODE_CONFIG_CONTENT is not valid JSON; correct it");
  // opencode joins the lists of plug-ins from all its configs.
  const plugin = [config.plugin ?? [], pathToFileURL(launch.writeFetchHook()).href].flat();
  // Before it loads any plug-in, opencode waits for an npm install, whose retries take over a minute offline.
  const retries = env.npm_config_fetch_retries ?? "0";
  return { env: { npm_config_fetch_retries: retries, OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...config, plugin }) } };
}
