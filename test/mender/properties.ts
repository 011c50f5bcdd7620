import fc from "fast-check";
import { expect } from "vitest";

fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 20261225), numRuns: Number(process.env.TEST_RUNS ?? 300) });

/**
 * Runs a property whose `check` returns whether the case really tested it, which mostly means that the call was
 * repaired. Without a floor on that share, refusing everything would pass.
 */
export function assertWithFloor(floor, cases, check, parameters = {}) {
  let [runs, counted] = [0, 0];
  fc.assert(
    fc.property(cases, (generated) => {
      runs++;
      if (check(generated)) counted++;
    }),
    parameters,
  );
  expect(counted / runs).toBeGreaterThanOrEqual(floor);
}
