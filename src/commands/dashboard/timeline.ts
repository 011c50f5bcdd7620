import type { StoreConnection } from "../../telemetry/store/connection.js";
import { addCounts, hourlyCounts } from "../../telemetry/store/count-queries.js";
import { HOUR } from "../../telemetry/store/database.js";
import { zeroCounts } from "../../telemetry/store/tally.js";
import type { Counts, Filter } from "../../telemetry/types.js";
import type { Overview } from "./page/api.js";

const STEP_HOURS = [1, 6, 24, 7 * 24];
const MAX_POINTS = 100;

/** A browser may name a zone that Node does not know, or `Etc/Unknown`. That must not cost the whole page. */
function offsetFormat(timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  } catch {
    return offsetFormat("UTC");
  }
}

/** How far a zone's clocks are ahead of UTC at a time, in milliseconds. */
function offsetsIn(timeZone: string): (time: number) => number {
  const format = offsetFormat(timeZone);
  return (time) => {
    const [, sign = "+", hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? [];
    return (sign === "+" ? 1 : -1) * (Number(hours) + Number(minutes) / 60) * HOUR;
  };
}

/** Counts in steps that start at midnight in the viewer's time zone. A step with no calls has no point. */
export function timeline(reader: StoreConnection, filter: Filter, timeZone: string): Overview["timeline"] {
  const hours = hourlyCounts(reader, filter);
  const span = (hours.at(-1)?.hour ?? 0) - (hours[0]?.hour ?? 0);
  const stepHours =
    STEP_HOURS.find((candidate) => span / candidate < MAX_POINTS) ?? 24 * Math.ceil(span / 24 / MAX_POINTS);
  const step = stepHours * HOUR;
  // Single hours are the same everywhere, and the hour that comes twice in autumn must stay two points.
  const offsetAt = offsetsIn(stepHours === 1 ? "UTC" : timeZone);
  const slots = new Map<number, Counts>();
  for (const counts of hours) {
    const slot = Math.floor((counts.hour * HOUR + offsetAt(counts.hour * HOUR)) / step);
    slots.set(slot, addCounts(slots.get(slot) ?? zeroCounts(), counts));
  }
  const startOf = (slot: number): number => {
    const guess = slot * step - offsetAt(slot * step);
    const start = slot * step - offsetAt(guess);
    // Where the clocks skip midnight, the day starts at the later of the two readings.
    return start + offsetAt(start) < slot * step ? slot * step - offsetAt(start) : start;
  };
  return { step, points: [...slots].map(([slot, counts]) => ({ time: startOf(slot), slot, ...counts })) };
}
