import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";

/** Replaces a file in one step, keeping its mode, owner and any link to it. Returns the path of the backup. */
export function saveWithBackup(path: string, before: string, after: string): string {
  const file = realpathSync(path);
  accessSync(file, constants.W_OK);
  const { mode, uid, gid } = statSync(file);
  const writeAlike = (target: string, text: string): void => {
    // Private from the start: these files hold secrets.
    writeFileSync(target, text, { flag: "wx", mode: 0o600, flush: true });
    if (process.getuid?.() === 0) chownSync(target, uid, gid);
    chmodSync(target, mode);
  };
  let backup = `${file}.toolmend.bak`;
  for (let number = 2; existsSync(backup); number++) backup = `${file}.toolmend.${number}.bak`;
  const temporary = `${file}.${process.pid}.tmp`;
  try {
    writeAlike(temporary, after);
    if (readFileSync(file, "utf8") !== before)
      throw new Error("another program changed it meanwhile; close the client and try again");
    writeAlike(backup, before);
    renameSync(temporary, file);
  } finally {
    rmSync(temporary, { force: true });
  }
  return backup;
}
