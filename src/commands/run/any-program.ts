import { nearestFile, readDotEnv } from "../../launch/settings.js";
import type { BaseStyle, Env, Launch, Redirection } from "../../launch/types.js";
import { errorText } from "../../text/display.js";
import { ollamaAddress } from "./ollama.js";

interface Provider {
  variables: string[];
  keys: string[];
  style: BaseStyle;
  /** Undefined for a variable that is redirected only if it is set. */
  address: string | undefined;
}

const PROVIDERS: Provider[] = [
  {
    variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
    keys: ["OPENAI_API_KEY"],
    style: "versioned",
    address: "https://api.openai.com/v1",
  },
  {
    variables: ["ANTHROPIC_BASE_URL"],
    keys: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
    style: "bare",
    address: "https://api.anthropic.com",
  },
  // LiteLLM reads this one first.
  { variables: ["ANTHROPIC_API_BASE"], keys: ["ANTHROPIC_API_KEY"], style: "bare", address: undefined },
  {
    variables: ["GOOGLE_GEMINI_BASE_URL"],
    keys: ["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    style: "bare",
    address: "https://generativelanguage.googleapis.com",
  },
];

function addressIn(env: Env, names: string[]): string | undefined {
  return names.map((name) => env[name]).find(Boolean);
}

function savedVariables(launch: Launch): Env {
  const paths = [nearestFile(launch.cwd, ".env"), nearestFile(launch.cwd, ".env.local")];
  return Object.assign({}, ...paths.map((path) => readDotEnv(launch, path)));
}

/** If the program does not load the file, the exported key is meant for another address than the file's. */
function mayMisleadKey({ variables, keys }: Pick<Provider, "variables" | "keys">, env: Env, saved: Env): boolean {
  const isOnlySaved = !addressIn(env, variables) && addressIn(saved, variables);
  return Boolean(isOnlySaved) && keys.some((key) => env[key] && env[key] !== saved[key]);
}

const KEY_MAY_NOT_FIT = "a .env file has the address but not the exported key; export both";

/** Ollama needs no key and has a usual address, so any program may be using it. LiteLLM and pydantic-ai have variables of their own. */
function redirectOllama(launch: Launch, variable: string): { route?: string; isSet?: boolean; warning?: string } {
  const { env, routes } = launch;
  try {
    const saved = env[variable] ? {} : savedVariables(launch);
    if (mayMisleadKey({ variables: [variable], keys: ["OLLAMA_API_KEY"] }, env, saved))
      throw new Error(KEY_MAY_NOT_FIT);
    const value = env[variable] || saved[variable];
    if (!value && variable !== "OLLAMA_HOST") return {};
    // pydantic-ai speaks to Ollama's OpenAI API.
    const [, address = "", version = ""] = /^(.*?)(\/v1\/?)?$/s.exec(ollamaAddress(value)) ?? [];
    return { route: routes.toOllama(address, variable) + version, isSet: Boolean(value) };
  } catch (error) {
    return { warning: `${variable} is not redirected: ${errorText(error)}` };
  }
}

/** Redirects a program that we know only by the usual variables. */
export function redirectAnyProgram(launch: Launch): Redirection {
  const { env, routes } = launch;
  const saved = routes.upstream ? {} : savedVariables(launch);
  const own: Env = {};
  const warnings: string[] = [];
  for (const { variables, keys, style, address: standard } of PROVIDERS) {
    if (mayMisleadKey({ variables, keys }, env, saved)) {
      warnings.push(`${variables[0]} is not redirected: ${KEY_MAY_NOT_FIT}, or give --upstream`);
      continue;
    }
    // Without this provider's key, the program may well fall back on an address of its own.
    const fallback = keys.some((key) => env[key] || saved[key]) ? standard : undefined;
    for (const variable of variables) {
      const names = [variable, ...variables];
      const address = addressIn(env, names) ?? addressIn(saved, names) ?? fallback;
      const route = routes.toUpstream(style) ?? (address && routes.to(address, variable));
      if (route) own[variable] = route;
    }
  }
  let hasProvider = Object.keys(own).length > 0;
  for (const variable of ["OLLAMA_HOST", "OLLAMA_API_BASE", "OLLAMA_BASE_URL"]) {
    const { route, isSet = false, warning } = redirectOllama(launch, variable);
    if (route) own[variable] = route;
    if (warning) warnings.push(warning);
    hasProvider ||= isSet;
  }
  if (!hasProvider && warnings.length === 0)
    warnings.push(
      "no provider was found, so only a local Ollama is redirected; set OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, or give --upstream",
    );
  return { env: own, warnings };
}
