import { maskQuotedSecrets } from "../../telemetry/redaction/redaction.js";
import { printable } from "../../text/display.js";

// A reader that has gone away, as in `2>&1 | head -1`, must not take a gateway or an agent's exit code with it.
process.stderr.on("error", () => {});

/** One line on stderr, which clients and CI keep in their logs. */
export function log(line: string): void {
  process.stderr.write(`toolmend: ${printable(maskQuotedSecrets(line))}\n`);
}
