import { adviseAuthors, checkedCalls } from "../commands/learn/advice.js";
import { describeLesson } from "../commands/learn/lessons.js";
import { perToolWith, suggestEntries } from "../commands/learn/suggest.js";
import { storedCalls } from "../telemetry/store/call-queries.js";
import type { Filter } from "../telemetry/types.js";
import { plural } from "../text/display.js";
import { remark, toJson, write } from "./io/output.js";
import { loadConfig } from "./load-config.js";
import { type LogsFlag, openCalls, whyNoStoredCalls } from "./open-store.js";

const MAX_ADVICE_SHOWN = 15;

interface SuggestFlags extends Filter, LogsFlag {
  config?: string;
  minEvidence: number;
  json?: boolean;
}

/** The config goes to stdout and the evidence to stderr, so that `toolmend suggest > try.json` shows one and saves the other. */
export async function suggest({ config: path, minEvidence, json, ...filter }: SuggestFlags): Promise<void> {
  const base = await loadConfig(path);
  const reader = await openCalls(base, filter);
  const [oldest] = storedCalls(reader, filter);
  const isSupported = ({ evidence }: { evidence: number }): boolean => evidence >= minEvidence;
  const suggestions = suggestEntries(storedCalls(reader, filter), base).filter(isSupported);
  const advice = adviseAuthors(storedCalls(reader, filter), (tool) => checkedCalls(reader, { ...filter, tool })).filter(
    isSupported,
  );
  const { rules, ...portable } = base;
  if (rules?.length) remark(`JSON cannot hold the custom rules of ${path}, so copy only perTool into it.`);
  const config = { ...portable, perTool: perToolWith(suggestions, base) };
  if (json) return write(`${toJson({ config, suggestions, advice }, 2)}\n`);

  const logs = filter.logs ? [" --logs", ...(filter.logs === true ? [] : ["PATH"])].join(" ") : "";
  if (!oldest) remark(...whyNoStoredCalls(reader, filter), "");
  else if (suggestions.length === 0)
    remark("No entry to suggest: that takes a failed call followed by a successful retry, or a correction.", "");
  else
    remark(
      `Suggested entries. Nothing is applied; try them with: toolmend suggest${logs} > try.json; toolmend replay${logs} --config try.json`,
    );
  for (const suggestion of suggestions) {
    const { tool, evidence, fixes, examples } = suggestion;
    remark(
      `  ${tool}: ${describeLesson(suggestion)}${suggestion.needsReview ? " (!)" : ""}. Evidence: ${plural(evidence, "call")} (#${examples.join(", #")}); repairs ${plural(fixes, "stored failure")}.`,
    );
  }
  if (suggestions.some(({ needsReview }) => needsReview)) {
    remark(
      "  (!) This discards, replaces or adds a value for a tool that may write. Make sure that it is right for every call.",
    );
  }
  if (advice.length > 0) {
    remark(
      "For the tools' authors:",
      ...advice
        .slice(0, MAX_ADVICE_SHOWN)
        .map(({ tool, text, evidence }) => `  ${tool}: ${text} (${plural(evidence, "call")})`),
      "",
    );
  }
  await write(`${toJson(config, 2)}\n`);
}
