import { join } from "node:path";
import { objectsIn } from "../../json/values.js";
import { readSettings, textAt } from "../../launch/settings.js";
import type { Env, Launch, Redirection } from "../../launch/types.js";

const ADDRESS = "COPILOT_PROVIDER_BASE_URL";

function redirectVariable({ env, routes }: Launch): Env {
  // Copilot CLI adds the API's version itself for its other types of provider.
  const style = /^(?:anthropic|azure)$/i.test(env.COPILOT_PROVIDER_TYPE ?? "") ? "bare" : "versioned";
  const route = routes.toUpstream(style) ?? (env[ADDRESS] && routes.to(env[ADDRESS], ADDRESS));
  // The gateway reads no WebSocket.
  return route ? { [ADDRESS]: route, COPILOT_PROVIDER_TRANSPORT: "http" } : {};
}

/** Each of these has its own key, so `--upstream` stands in for none of them. */
function redirectSavedProviders(launch: Launch): Env {
  const { env, home, routes } = launch;
  const path = env.COPILOT_PROVIDERS_CONFIG || join(env.COPILOT_HOME || join(home, ".copilot"), "providers.json");
  const saved = readSettings(launch, path);
  if (!objectsIn(saved.providers).some((provider) => textAt(provider, "baseUrl"))) return {};
  const providers = objectsIn(saved.providers).map((provider) => {
    const address = textAt(provider, "baseUrl");
    return address ? { ...provider, baseUrl: routes.to(address, `a baseUrl in ${path}`) } : provider;
  });
  return { COPILOT_PROVIDERS_CONFIG: launch.writeTemporary("providers.json", JSON.stringify({ ...saved, providers })) };
}

export function redirect(launch: Launch): Redirection {
  const env = { ...redirectVariable(launch), ...redirectSavedProviders(launch) };
  if (Object.keys(env).length === 0)
    throw new Error(`it would use GitHub's own models; set ${ADDRESS} and COPILOT_MODEL, or give --upstream`);
  return { env };
}
