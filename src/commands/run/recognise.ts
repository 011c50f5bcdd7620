import { AGENTS } from "../../agents/index.js";
import type { Agent } from "../../agents/types.js";

const LAUNCHERS = ["npx", "bunx", "pnpx", "node", "bun", "pnpm", "yarn", "uvx", "pipx"];
const LAUNCHER_VERBS = ["dlx", "exec", "x", "run"];
const LAUNCHER_FLAGS_WITH_VALUE = [
  "-p",
  "--package",
  "-r",
  "--require",
  "--import",
  "--env-file",
  "--from",
  "--spec",
  "--with",
  "--python",
];

function commandName(word: string): string {
  return word.replace(/^.*[\\/]/, "").replace(/\.(?:exe|cmd|bat)$/i, "");
}

/** The package in `@scope/name@1.2` or in a path through `node_modules`. */
function packageName(word: string): string {
  const inPackages = word.replaceAll("\\", "/").replace(/^.*node_modules\//, "");
  return /^(?:@[^/]+\/)?[^/@]+/.exec(inPackages)?.[0] ?? "";
}

function programIndex(words: string[]): number {
  if (!LAUNCHERS.includes(commandName(words[0] ?? ""))) return 0;
  return words.findIndex(
    (word, index) =>
      index > 0 &&
      !word.startsWith("-") &&
      !LAUNCHER_VERBS.includes(word) &&
      !LAUNCHER_FLAGS_WITH_VALUE.includes(words[index - 1] ?? ""),
  );
}

/** The agent that a command line starts, if we know it, and the index of its first argument. */
export function recognise(words: string[]): { agent: Agent; firstArgument: number } | undefined {
  const index = programIndex(words);
  const word = words[index] ?? "";
  const agent = AGENTS.find(
    ({ command, packages }) => commandName(word) === command || packages.test(packageName(word)),
  );
  return agent && { agent, firstArgument: index + 1 };
}
