import { mergeWordings } from "../history/wordings.js";
import { claude } from "./claude/agent.js";
import { codex } from "./codex/agent.js";
import { gemini } from "./gemini/agent.js";
import { opencode } from "./opencode/agent.js";
import { pi } from "./pi/agent.js";
import { qwen } from "./qwen/agent.js";
import type { Agent } from "./types.js";

/** The coding agents that we know, by their command. */
export const AGENTS = { claude, codex, gemini, opencode, pi, qwen } satisfies Record<string, Agent>;

export type AgentName = keyof typeof AGENTS;

export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

export function agentOfClient(client: string | undefined): AgentName | undefined {
  return AGENT_NAMES.find((name) => AGENTS[name].client.test(client ?? ""));
}

/** A request does not always say which agent sent it, so every conversation is read with the wordings of all. */
export const WORDINGS = mergeWordings(Object.values(AGENTS).map(({ wordings }) => wordings));

/** A result without the lines that agents stamp on each one. */
export function withoutStamps(text: string): string {
  return text.replace(WORDINGS.stamp, "");
}

/** The client's own name for its conversation. */
export function sessionIn(header: (name: string) => string | undefined): string | undefined {
  const named = Object.values(AGENTS).map(({ sessionHeaders }) => sessionHeaders.map((name) => header(name)));
  return named
    .find(([session]) => session)
    ?.filter(Boolean)
    .join("/");
}
