/** The coding agents that we know, by their command. `client` is how each names itself to a model's API. */
export const AGENTS = {
  claude: { title: "Claude Code", client: /^claude-(?:cli|code)/i },
  codex: { title: "Codex", client: /^codex/i },
  gemini: { title: "Gemini CLI", client: /^GeminiCLI/i },
  opencode: { title: "opencode", client: /^opencode/i },
  pi: { title: "pi", client: /^pi$/i },
  qwen: { title: "Qwen Code", client: /^QwenCode/i },
} as const;

export type AgentName = keyof typeof AGENTS;

export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];

export function agentOfClient(client: string | undefined): AgentName | undefined {
  return AGENT_NAMES.find((name) => AGENTS[name].client.test(client ?? ""));
}
