import { mergeWordings } from "../history/wordings.js";
import { claude } from "./claude/agent.js";
import { codex } from "./codex/agent.js";
import { copilot } from "./copilot/agent.js";
import { gemini } from "./gemini/agent.js";
import { hermes } from "./hermes/agent.js";
import { opencode } from "./opencode/agent.js";
import { pi } from "./pi/agent.js";
import { qwen } from "./qwen/agent.js";
import type { Agent } from "./types.js";

/** The coding agents that we know. */
export const AGENTS: readonly Agent[] = [claude, codex, copilot, gemini, hermes, opencode, pi, qwen];

export function agentNamed(name: string | undefined): Agent | undefined {
  return AGENTS.find(({ command }) => command === name);
}

/** The command of the agent that gives this name to a model's API. */
export function agentOfClient(name: string | undefined): string | undefined {
  return AGENTS.find(({ client }) => client.test(name ?? ""))?.command;
}

/** The command of an agent that does not name itself, if its other headers give it away. */
export function agentShownBy(header: (name: string) => string | undefined): string | undefined {
  const fits = ([name, value]: [string, RegExp]): boolean => value.test(header(name) ?? "");
  return AGENTS.find(({ telltaleHeaders }) => telltaleHeaders && Object.entries(telltaleHeaders).every(fits))?.command;
}

/** A request does not always say which agent sent it, so every conversation is read with the wordings of all. */
export const WORDINGS = mergeWordings(
  AGENTS.map(({ wordings, objections }) => {
    const invalid = [...Object.values(objections), ...(wordings.causes["invalid-call"] ?? [])];
    return { ...wordings, causes: { ...wordings.causes, "invalid-call": invalid } };
  }),
);

/** A result without the lines that agents stamp on each one. */
export function withoutStamps(text: string): string {
  return text.replace(WORDINGS.stamp, "");
}

/** The client's own name for its conversation. */
export function sessionIn(header: (name: string) => string | undefined): string | undefined {
  const named = AGENTS.map(({ sessionHeaders }) => sessionHeaders.map((name) => header(name)));
  return named
    .find(([session]) => session)
    ?.filter(Boolean)
    .join("/");
}
