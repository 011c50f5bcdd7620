import type { Attempt } from "./attempt.js";
import type { Trial } from "./trial.js";

export const isDone = ({ ending }: Attempt): boolean => ending === "done";

export interface Score {
  tasks: number;
  alone: number;
  withToolmend: number;
  gained: Trial[];
  worse: Trial[];
}

export function scoreOf(trials: Trial[]): Score {
  return {
    tasks: trials.length,
    alone: trials.filter(({ alone }) => isDone(alone)).length,
    withToolmend: trials.filter(({ helped }) => isDone(helped)).length,
    gained: trials.filter(({ alone, helped }) => !isDone(alone) && isDone(helped)),
    worse: trials.filter(({ alone, helped }) => isDone(alone) && !isDone(helped)),
  };
}

/** The two-sided sign test: whether coin tosses would split this unevenly less than one time in twenty. */
export function isBeyondChance(wins: number, losses: number): boolean {
  const tosses = wins + losses;
  let [chance, tail] = [0.5 ** tosses, 0];
  for (let fewer = 0; fewer <= Math.min(wins, losses); fewer++) {
    tail += chance;
    chance *= (tosses - fewer) / (fewer + 1);
  }
  return 2 * tail < 0.05;
}

/** Whether two models differ beyond chance with toolmend, on the tasks that both have had. */
export function modelsDiffer(first: Trial[], second: Trial[]): boolean {
  const wins = (own: Trial[], other: Trial[]): number =>
    own.filter(({ helped }, index) => isDone(helped) && other[index] && !isDone(other[index].helped)).length;
  return isBeyondChance(wins(first, second), wins(second, first));
}
