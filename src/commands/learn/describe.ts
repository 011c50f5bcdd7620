import type { Suggestion } from "./suggest.js";

/** What a suggested entry does, as a clause that follows the tool's name. */
export function describeSuggestion(suggestion: Suggestion): string {
  const { key } = suggestion;
  switch (suggestion.kind) {
    case "alias":
      return `read \`${key}\` as \`${suggestion.to}\``;
    case "valueAlias":
      return `read ${JSON.stringify(suggestion.value)} in \`${key}\` as ${JSON.stringify(suggestion.to)}`;
    case "drop":
      return `drop the key \`${key}\`, whatever its value`;
    case "path":
      return `treat \`${key}\` as a path`;
    case "placeholder":
      return `leave \`${key}\` out when it is ${JSON.stringify(suggestion.value)}`;
    case "relation":
      return `set \`${key}\` to ${JSON.stringify(suggestion.value)} when \`${suggestion.when}\` comes without it`;
  }
}
