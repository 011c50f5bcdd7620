import { join } from "node:path";
import { flagUses, flagValue, hasFlag } from "../../launch/flags.js";
import { isFile, merge, objectAt, readPlainText, readSettings, type Settings, textAt } from "../../launch/settings.js";
import type { Launch, Redirection } from "../../launch/types.js";

const LOCAL_PORTS: Record<string, string> = { ollama: "11434", lmstudio: "1234" };

function codexHome({ env, home }: Launch): string {
  return env.CODEX_HOME || join(home, ".codex");
}

function readToml(launch: Launch, path: string): Settings {
  try {
    return isFile(path) ? launch.toml.parse(readPlainText(launch, path), { integersAsBigInt: "asNeeded" }) : {};
  } catch (error) {
    // The parser's own message quotes the file, which may hold a key.
    throw error instanceof launch.toml.TomlError ? new Error(`${path}: line ${error.line} is not valid TOML`) : error;
  }
}

/** As in Codex, a value that is not TOML is a string. */
function parseValue({ toml }: Launch, text: string): unknown {
  try {
    return toml.parse(`value = ${text}`).value;
  } catch {
    return text.trim();
  }
}

function parseOverride(launch: Launch, text: string): Settings {
  const [path = "", ...value] = text.split("=");
  const keys = path.trim().split(".");
  return objectAt(keys.reduceRight((inner, key) => ({ [key]: inner }), parseValue(launch, value.join("="))));
}

/** A project's own config is left out, since Codex takes no provider from it. */
function readConfig(launch: Launch): Settings {
  const { args } = launch;
  const profile = flagValue(args, "--profile", "-p");
  const names = hasFlag(args, "--ignore-user-config") ? [] : ["config", ...(profile ? [`${profile}.config`] : [])];
  const paths = ["/etc/codex/config.toml", ...names.map((name) => join(codexHome(launch), `${name}.toml`))];
  const saved = merge(...paths.map((path) => readToml(launch, path)));
  const overrides = flagUses(args, "--config", "-c").map(({ value }) => parseOverride(launch, value));
  // Older versions keep their profiles in the one file.
  const chosen = profile ?? textAt(merge(saved, ...overrides), "profile") ?? "";
  return merge(saved, objectAt(saved, "profiles", chosen), ...overrides);
}

/** A ChatGPT login and an API key are for different hosts. */
function openaiAddress(launch: Launch, config: Settings): string {
  const inKeyring = (textAt(config, "cli_auth_credentials_store") ?? "file") !== "file";
  const auth = inKeyring ? {} : readSettings(launch, join(codexHome(launch), "auth.json"));
  const mode = textAt(auth, "auth_mode") ?? (auth.OPENAI_API_KEY ? "apikey" : auth.tokens && "chatgpt");
  if (mode === "apikey" || (launch.env.CODEX_API_KEY && hasFlag(launch.args, "exec", "e")))
    return "https://api.openai.com/v1";
  if (mode === "chatgpt") return "https://chatgpt.com/backend-api/codex";
  throw new Error("auth.json does not say how it is logged in; set openai_base_url in config.toml, or give --upstream");
}

function redirectLocal({ env, routes }: Launch, provider: string): Redirection {
  const port = env.CODEX_OSS_PORT || LOCAL_PORTS[provider];
  const address = env.CODEX_OSS_BASE_URL || (port && `http://localhost:${port}/v1`);
  const route = routes.toUpstream("versioned") ?? (address && routes.to(address, "CODEX_OSS_BASE_URL"));
  if (!route) throw new Error("--oss names no provider; add --local-provider");
  return { env: { CODEX_OSS_BASE_URL: route } };
}

function overridesFor(launch: Launch, config: Settings, provider: string): string[] {
  const { routes } = launch;
  const upstream = routes.toUpstream("versioned");
  if (provider === "openai") {
    const route =
      upstream ?? routes.to(textAt(config, "openai_base_url") ?? openaiAddress(launch, config), "openai_base_url");
    // The gateway cannot read a compressed request.
    return [`openai_base_url="${route}"`, "features.enable_request_compression=false"];
  }
  const key = `model_providers.${provider}.base_url`;
  if (provider.includes(".")) throw new Error(`-c cannot name the provider ${provider}; rename it without a dot`);
  if (provider.startsWith("amazon-bedrock")) throw new Error("it uses Bedrock; set model_provider to a Responses API");
  const address = textAt(config, "model_providers", provider, "base_url");
  const route = upstream ?? (address && routes.to(address, key));
  if (!route) throw new Error(`it names no address; set ${key} in config.toml`);
  return [`${key}="${route}"`];
}

export function redirect(launch: Launch): Redirection {
  const { args } = launch;
  if (flagValue(args, "--remote")) throw new Error("its server makes the requests; start that with toolmend run");
  const config = readConfig(launch);
  if (hasFlag(args, "--oss"))
    return redirectLocal(launch, flagValue(args, "--local-provider") ?? textAt(config, "oss_provider") ?? "");
  const provider = textAt(config, "model_provider") ?? "openai";
  if (Object.hasOwn(LOCAL_PORTS, provider)) return redirectLocal(launch, provider);
  const words = overridesFor(launch, config, provider).flatMap((override) => ["-c", override]);
  // Ours must follow the user's last `-c`, on the same side of the subcommand, to win over it.
  const at = flagUses(args, "--config", "-c").at(-1)?.end ?? 0;
  return { args: [...args.slice(0, at), ...words, ...args.slice(at)] };
}
