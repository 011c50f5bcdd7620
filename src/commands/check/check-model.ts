import type { Finding } from "./findings.js";
import { findDroppingStream, findingsInTrials, findSmallWindow, findUnseenTools } from "./findings.js";
import type { Greeted, Server } from "./server.js";
import { TASKS } from "./tasks.js";
import type { Trial } from "./trial.js";
import { runTrial } from "./trial.js";

/** The check of one model. What it has found so far can be read at any time. */
export class ModelCheck {
  readonly trials: Trial[] = [];
  readonly model: string;
  readonly #probed: (Finding | undefined)[] = [];

  constructor(
    private readonly server: Server,
    private readonly greeted: Greeted,
  ) {
    this.model = greeted.model;
  }

  get findings(): Finding[] {
    return [...findingsInTrials(this.trials), ...this.#probed.filter((finding) => finding !== undefined)];
  }

  async run(onTrial: () => void): Promise<void> {
    const { server, greeted, trials } = this;
    for (const task of TASKS) {
      const trial = await runTrial(task, greeted.chat, trials.at(-1)?.textCalls);
      server.throwIfEnded();
      trials.push(trial);
      onTrial();
    }
    this.#probed.push(await findUnseenTools(greeted, trials));
    this.#probed.push(await findDroppingStream(greeted, trials));
    this.#probed.push(await findSmallWindow(server, greeted));
  }
}
