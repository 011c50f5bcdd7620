import { toFixture } from "../commands/learn/export.js";
import { toPreference, toTrl } from "../commands/learn/training-pairs.js";
import { storedEntry } from "../commands/replay/stored-calls.js";
import { Replayer } from "../logs/judging/replayer.js";
import { storedCalls } from "../telemetry/store/call-queries.js";
import type { Filter } from "../telemetry/types.js";
import { plural } from "../text/display.js";
import { remark, toJson, write } from "./io/output.js";
import { loadConfig } from "./load-config.js";
import { type LogsFlag, openCalls, whyNoStoredCalls } from "./open-store.js";

const FORMATS = { fixtures: toFixture, preference: toPreference, trl: toTrl };

interface ExportFlags extends Filter, LogsFlag {
  format: keyof typeof FORMATS;
  config?: string;
}

export async function exportCalls({ format, config: path, ...filter }: ExportFlags): Promise<void> {
  const config = await loadConfig(path);
  const leftOut = new Map<string, number>();
  const replayer = new Replayer(config, { given: [], stored: () => [] });
  let [lines, outdated] = [0, 0];
  const reader = await openCalls(config, filter);
  for (const stored of storedCalls(reader, filter)) {
    const exported = FORMATS[format](stored, config);
    if (typeof exported === "string") {
      leftOut.set(exported, (leftOut.get(exported) ?? 0) + 1);
    } else {
      await write(`${toJson(exported)}\n`);
      lines++;
      if (format === "fixtures" && replayer.replay(storedEntry(stored)).change !== "none") outdated++;
    }
  }
  remark(
    `Exported ${plural(lines, "call")}.${[...leftOut].map(([reason, count]) => ` Left out ${count}: ${reason}.`).join("")}`,
  );
  if (lines === 0 && leftOut.size === 0) remark(...whyNoStoredCalls(reader, filter));
  if (format === "fixtures" && config.rules?.length)
    remark("A fixture cannot hold custom rules, so give replay the same --config.");
  if (outdated > 0)
    remark(
      `${outdated} of them are judged differently today. If they were recorded under a config, give it with --config.`,
    );
}
