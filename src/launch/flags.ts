/** One use of a flag, which takes up the words from `start` to before `end`. */
export interface FlagUse {
  value: string;
  start: number;
  end: number;
}

function beforeDashes(args: string[]): string[] {
  return args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
}

export function hasFlag(args: string[], ...names: string[]): boolean {
  return beforeDashes(args).some((word) => names.includes(word));
}

/** Finds `--name value`, `--name=value` and `-nvalue`. */
export function flagUses(args: string[], ...names: string[]): FlagUse[] {
  return beforeDashes(args).flatMap((word, start) => {
    if (names.includes(word)) return [{ value: args[start + 1] ?? "", start, end: start + 2 }];
    const name = names.find((name) => word.startsWith(name.length === 2 ? name : `${name}=`));
    return name ? [{ value: word.slice(name.length).replace(/^=/, ""), start, end: start + 1 }] : [];
  });
}

export function flagValue(args: string[], ...names: string[]): string | undefined {
  return flagUses(args, ...names).at(-1)?.value;
}

export function withoutFlag(args: string[], ...names: string[]): string[] {
  const uses = flagUses(args, ...names);
  return args.filter((_, index) => !uses.some(({ start, end }) => index >= start && index < end));
}
