import { writeFetchHook } from "../../commands/run/fetch-hook.js";
import type { Agent, Launch, Redirection } from "../../launch/types.js";

/** These ask no model, and pi knows them only as its first word. */
const SUBCOMMANDS = ["install", "remove", "uninstall", "update", "list", "config", "auth", "mcp"];

function redirect(launch: Launch): Redirection {
  if (SUBCOMMANDS.includes(launch.args[0] ?? "")) return {};
  return { args: ["--extension", writeFetchHook(launch), ...launch.args] };
}

export const pi: Agent = { command: "pi", packages: /^@[\w-]+\/pi-coding-agent$/, redirect };
