import { fstatSync } from "node:fs";
import { remark } from "./output.js";

/** A shell's pipe may have a slow writer. A socket is mostly one that a parent program merely left open. */
const PIPE_TIMEOUT = 10_000;
const SOCKET_TIMEOUT = 1000;

/** Whether input has been redirected or piped in. It never waits for ever. */
export async function hasPipedInput(): Promise<boolean> {
  const stats = fstatSync(0);
  if (stats.isFile()) return stats.size > 0;
  if (!stats.isFIFO() && !stats.isSocket()) return false;
  const { stdin } = process;
  const timedOut = await new Promise<boolean>((resolve) => {
    const timer = setTimeout(resolve, stats.isFIFO() ? PIPE_TIMEOUT : SOCKET_TIMEOUT, true);
    stdin.once("readable", () => {
      clearTimeout(timer);
      resolve(false);
    });
  });
  if (timedOut && stats.isFIFO()) remark("Nothing came on standard input, so it is not read. Give - to wait for it.");
  if (stdin.readableLength === 0) stdin.destroy();
  return stdin.readableLength > 0;
}
