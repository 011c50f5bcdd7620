import type { Scope } from "../../telemetry/store/connection.js";
import { HOUR } from "../../telemetry/store/database.js";
import type { Outcome } from "../../telemetry/types.js";
import { callPage } from "./call-page.js";
import { overview } from "./overview.js";
import { pairPages } from "./pair-page.js";
import type { Source } from "./source.js";

const DEFAULT_LIMIT = 25;
/** In one answer. `before` reaches the calls past it. */
const MAX_CALLS = 1000;

/** Reads a request's parameters. One that is empty, or no number where a number is due, counts as absent. */
class Parameters {
  constructor(private readonly given: URLSearchParams) {}

  text(name: string): string | undefined {
    return this.given.get(name) || undefined;
  }

  positive(name: string): number | undefined {
    const number = Number(this.text(name));
    return number > 0 && Number.isFinite(number) ? number : undefined;
  }

  get limit(): number {
    return Math.ceil(this.positive("limit") ?? DEFAULT_LIMIT);
  }

  get filter(): Scope {
    const hours = this.positive("hours");
    // Counts are kept by the hour, so the list of calls starts on the hour too, and the two agree.
    const since = hours && Math.max(0, Math.floor(Date.now() / HOUR - hours)) * HOUR;
    const models = this.given.getAll("model").filter(Boolean);
    return {
      models: models.length > 0 ? models : undefined,
      server: this.text("server"),
      tool: this.text("tool"),
      since,
    };
  }
}

/** What answers each path of the page's API. */
export function apiRoutes(source: Source): Map<string, (query: URLSearchParams) => unknown> {
  const pairPage = pairPages(source);
  const routes: Record<string, (given: Parameters) => unknown> = {
    "/api/overview": (given) => overview(source, given.filter, given.text("zone") ?? "UTC"),
    "/api/pairs": (given) => pairPage({ ...given.filter, order: given.text("order"), limit: given.limit }),
    "/api/calls": (given) =>
      callPage(source.reader, {
        ...given.filter,
        outcome: given.text("outcome") as Outcome | undefined,
        rule: given.text("rule"),
        problem: given.text("problem"),
        cause: given.text("cause"),
        search: given.text("search")?.trim() || undefined,
        before: given.positive("before"),
        limit: Math.min(MAX_CALLS, given.limit),
      }),
  };
  return new Map(Object.entries(routes).map(([path, answer]) => [path, (query) => answer(new Parameters(query))]));
}
