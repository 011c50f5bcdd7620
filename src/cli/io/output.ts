import { once } from "node:events";
import { printable } from "../../text/display.js";

// `toolmend ... | head` closes the pipe, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") process.stderr.write(`toolmend: cannot write the output: ${error.message}\n`);
  process.exit(error.code === "EPIPE" ? undefined : 1);
});

/** Waits for a slow reader, so that long output needs no memory. */
export async function write(text: string): Promise<void> {
  if (text !== "" && !process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Lines for a person. Whatever they quote cannot steer the terminal. */
export function plainLines(lines: readonly string[]): string {
  return lines.map((line) => `${printable(line)}\n`).join("");
}

export function say(...lines: string[]): void {
  process.stdout.write(plainLines(lines));
}

/** For a person too, but kept out of what a pipe or redirection gets. */
export function remark(...lines: string[]): void {
  process.stderr.write(plainLines(lines));
}

/** JSON escapes the first block of control characters by itself; a terminal also obeys the second. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(/[\u007f-\u009f]/g, printable);
}
