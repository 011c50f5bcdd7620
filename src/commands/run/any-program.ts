import { nearestFile, readDotEnv } from "../../launch/settings.js";
import type { BaseStyle, Env, Launch, Redirection } from "../../launch/types.js";

interface Provider {
  variables: string[];
  keys: string[];
  style: BaseStyle;
  address: string;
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

/** Redirects a program that we know only by the usual variables. */
export function redirectAnyProgram(launch: Launch): Redirection {
  const { env, cwd, routes } = launch;
  const paths = routes.upstream ? [] : [nearestFile(cwd, ".env"), nearestFile(cwd, ".env.local")];
  const saved: Env = Object.assign({}, ...paths.map((path) => readDotEnv(launch, path)));
  const own: Env = {};
  const warnings: string[] = [];
  for (const { variables, keys, style, address: standard } of PROVIDERS) {
    const isOnlySaved = !addressIn(env, variables) && addressIn(saved, variables);
    // If the program does not load the file, the exported key is meant for another address than the file's.
    if (isOnlySaved && keys.some((key) => env[key] && env[key] !== saved[key])) {
      warnings.push(
        `${variables[0]} is not redirected: a .env file has the address but not the exported key; export both, or give --upstream`,
      );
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
  if (Object.keys(own).length === 0 && warnings.length === 0)
    throw new Error(
      "no provider was found; set OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, or give --upstream",
    );
  return { env: own, warnings };
}
