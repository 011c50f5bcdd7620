import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Files that only this user can read, since a copy of an agent's settings may hold a key. */
export class TemporaryFiles {
  #folder: string | undefined;

  write(name: string, text: string): string {
    this.#folder ??= mkdtempSync(join(tmpdir(), "toolmend-run-"));
    const path = join(this.#folder, name);
    writeFileSync(path, text, { mode: 0o600 });
    return path;
  }

  remove(): void {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
