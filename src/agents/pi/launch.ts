import type { Launch, Redirection } from "../../launch/types.js";

/** These ask no model, and pi knows them only as its first word. */
const SUBCOMMANDS = ["install", "remove", "uninstall", "update", "list", "config", "auth", "mcp"];

export function redirect(launch: Launch): Redirection {
  if (SUBCOMMANDS.includes(launch.args[0] ?? "")) return {};
  return { args: ["--extension", launch.writeFetchHook(), ...launch.args] };
}
