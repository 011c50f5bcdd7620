import { createMender } from "../../dist/index.js";
import { LARGE_CALLS } from "../large-call.mjs";
import { local, runNode } from "../processes.mjs";
import { megabytes, table, target, times } from "../report.mjs";

/** Ten times the input gives 10 if the work is linear and 100 if it is quadratic. */
const LINEAR_ENOUGH = 25;

const FIELD_COUNTS = [200, 2000, 20_000];

/** The first call to a tool with this many nested fields, no two alike. It sends 20 of them, each to be repaired. */
function firstCallTo(count) {
  const named = (length, make) => Object.fromEntries(Array.from({ length }, (_, index) => [`f${index}`, make(index)]));
  const properties = named(count, (index) => ({
    type: "object",
    properties: { name: { type: "string", maxLength: 10 + index }, size: { type: "integer" } },
    required: ["name"],
  }));
  const before = process.cpuUsage();
  const mender = createMender({ tools: [{ name: "save", inputSchema: { type: "object", properties } }] });
  const { outcome } = mender.mend({ name: "save", arguments: named(20, () => ({ name: "a", size: "1" })) });
  const { user, system } = process.cpuUsage(before);
  return { count, outcome, milliseconds: (user + system) / 1000 };
}

function measureWideTools() {
  const results = FIELD_COUNTS.map(firstCallTo);
  table(
    "A tool with many nested fields, first call",
    ["Fields", "Outcome", "CPU time"],
    results.map(({ count, outcome, milliseconds }) => [count, outcome, `${milliseconds.toFixed(0)} ms`]),
  );
  const [, wide, wider] = results;
  target("2,000 fields take under 1 s of CPU", wide.outcome === "repaired" && wide.milliseconds < 1000);
  target(
    "time grows linearly with the fields",
    wider.outcome === "repaired" && wider.milliseconds / wide.milliseconds < LINEAR_ENOUGH,
  );
}

export function measure() {
  measureWideTools();
  const results = Object.keys(LARGE_CALLS).map((kind) => {
    const [small, large] = [1e5, 1e6].map((bytes) =>
      JSON.parse(runNode(local("large-call.mjs"), kind, String(bytes)).stdout),
    );
    return { kind, small, large, growth: large.warm / small.warm };
  });
  table(
    "One large call",
    ["", "Outcome", "1 MB, first call", "Warm time, 1 MB ÷ 100 KB", "Added peak memory, 100 KB → 1 MB"],
    results.map(({ kind, small, large, growth }) => [
      kind,
      large.outcome,
      `${large.first.toFixed(0)} ms`,
      times(growth),
      `${megabytes(small.addedBytes)} → ${megabytes(large.addedBytes)}`,
    ]),
  );
  target(
    "1 MB takes under 1 s",
    results.every(({ large }) => large.first < 1000),
  );
  target(
    `time grows linearly (under ${LINEAR_ENOUGH}× for 10× the size)`,
    results.every(({ growth }) => growth < LINEAR_ENOUGH),
  );
}
