import { malformed } from "../../telemetry/store/count-queries.js";
import { lowestRate } from "../../telemetry/store/trend.js";
import type { GroupStats } from "../../telemetry/types.js";
import { problemCause, ruleCause } from "./causes.js";
import type { ModelView, Rated } from "./page/api.js";

export function rated(stats: GroupStats): Rated {
  const { calls, malformedRate, rising } = stats;
  const checked = calls - stats.unchecked;
  return { calls, checked, malformedRate, rising, lowestRate: lowestRate({ checked, malformed: malformed(stats) }) };
}

/** The sort is stable, so groups with no malformed call keep the store's order: by tool errors, then by calls. */
export function worstFirst<Group extends GroupStats>(groups: Group[]): Group[] {
  return groups.toSorted((a, b) => rated(b).lowestRate - rated(a).lowestRate);
}

export function modelView(stats: GroupStats & { model: string }): ModelView {
  const { rules, problems, servers: _servers, clients: _clients, ...counts } = stats;
  const causes = [
    ...Object.entries(problems).map(([name, calls]) => ({ ...problemCause(name), calls })),
    ...Object.entries(rules).map(([name, calls]) => ({ ...ruleCause(name), calls })),
  ];
  return { ...counts, ...rated(stats), causes: causes.sort((a, b) => b.calls - a.calls) };
}
