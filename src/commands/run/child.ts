import { once } from "node:events";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import type { Env } from "../../launch/types.js";

const KEYBOARD_SIGNALS: NodeJS.Signals[] = ["SIGINT", "SIGQUIT"];
const SIGNALS: NodeJS.Signals[] = [...KEYBOARD_SIGNALS, "SIGTERM", "SIGHUP"];

export interface Ending {
  code: number | null;
  signal: NodeJS.Signals | null;
}

/**
 * Runs a command on our terminal. Our signal handlers stay after it has ended, so
 * that one more Ctrl-C does not cut the clean-up short.
 */
export async function runChild([command = "", ...args]: string[], env: Env, onStart: () => void): Promise<Ending> {
  // A terminal sends these to the child too, and a second Ctrl-C makes many agents quit.
  const alreadySent = [0, 1, 2].some(isatty) ? KEYBOARD_SIGNALS : [];
  for (const signal of SIGNALS) process.on(signal, () => alreadySent.includes(signal) || child.kill(signal));
  const child = spawn(command, args, { env, stdio: "inherit" });
  if (child.pid !== undefined) onStart();
  const [code, signal] = await once(child, "exit");
  return { code, signal };
}

/** Ends as the child did. A shell stops a loop only for a command that the signal itself killed. */
export function endLike({ code, signal }: Ending): void {
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? 1);
  // Node would start its debugger on SIGUSR1.
  if (signal && signal !== "SIGUSR1") process.removeAllListeners(signal).kill(process.pid, signal);
}
