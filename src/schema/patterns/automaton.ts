import type { AST } from "@eslint-community/regexpp";

const MAX_STATES = 20_000;
const MAX_STEPS = 2_000_000;
/** Each text pays for its own steps, so that the time for a whole call grows only with its size. */
const STEPS_PER_CHARACTER = 128;
const FREE_STEPS = 4096;

/** The pattern refers back to a group or changes its flags midway, or it or the text is too large to be matched in bounded time. */
export class Unmatchable extends Error {}

interface State {
  /** Takes one character. */
  takes?: (character: string) => boolean;
  /** Takes no character, and holds only at some positions. */
  holds?: (run: Run, position: number) => boolean;
  next: State[];
  visitedAt?: number;
}

/** One text being matched. */
interface Run {
  characters: string[];
  lookarounds: Map<Automaton, Uint8Array>;
  stepsLeft: number;
}

/**
 * Follows every path through a pattern at once, so its time is linear in the text. Unlike RE2 it has lookaround,
 * which Zod's own e-mail pattern uses.
 */
export class Automaton {
  readonly #end: State = { next: [] };
  readonly #start: State;
  #visit = 0;

  constructor(
    node: AST.Pattern | AST.LookaroundAssertion,
    private readonly flags: string,
    private readonly direction: 1 | -1 = 1,
    private readonly size = { states: 0 },
  ) {
    this.#start = { next: node.alternatives.map((option) => this.#build(option, this.#end)) };
  }

  test(text: string): boolean {
    if (text.length > MAX_STEPS / 4) throw new Unmatchable();
    const stepsLeft = Math.min(MAX_STEPS, FREE_STEPS + STEPS_PER_CHARACTER * text.length);
    return this.#matchEnds({ characters: [...text], lookarounds: new Map(), stepsLeft }).includes(1);
  }

  /** The state from which `node` is matched and `next` then reached. */
  #build(node: AST.Alternative | AST.Element, next: State): State {
    if (++this.size.states > MAX_STATES || node.type === "Backreference") throw new Unmatchable();
    if (node.type === "Group" && node.modifiers) throw new Unmatchable();
    switch (node.type) {
      case "Alternative": {
        const lastFirst = this.direction === 1 ? node.elements.toReversed() : node.elements;
        return lastFirst.reduce((rest, element) => this.#build(element, rest), next);
      }
      case "Group":
      case "CapturingGroup":
        return { next: node.alternatives.map((option) => this.#build(option, next)) };
      case "Quantifier":
        return this.#buildRepeat(node, next);
      case "Assertion":
        return { holds: this.#conditionOf(node), next: [next] };
      default: {
        const single = new RegExp(node.raw, this.flags);
        const ascii: boolean[] = [];
        const takes = (character: string): boolean => {
          const code = character.charCodeAt(0);
          if (code < 0x80) ascii[code] ??= single.test(character);
          return ascii[code] ?? single.test(character);
        };
        return { takes, next: [next] };
      }
    }
  }

  #buildRepeat({ element, min, max }: AST.Quantifier, next: State): State {
    let state: State = { next: [next] };
    if (max === Infinity) state.next.push(this.#build(element, state));
    else for (let count = min; count < max; count++) state = { next: [next, this.#build(element, state)] };
    for (let count = 0; count < min; count++) state = this.#build(element, state);
    return state;
  }

  #conditionOf(node: AST.Assertion): NonNullable<State["holds"]> {
    if (node.kind !== "lookahead" && node.kind !== "lookbehind") {
      const boundary = new RegExp(node.raw, `${this.flags}y`);
      return ({ characters }, position) => {
        const before = characters[position - 1] ?? "";
        boundary.lastIndex = before.length;
        return boundary.test(before + (characters[position] ?? ""));
      };
    }
    // Matched backwards, a lookahead ends at each position where it holds. So one pass answers for all of them.
    const inner = new Automaton(node, this.flags, node.kind === "lookahead" ? -1 : 1, this.size);
    return (run, position) => {
      if (!run.lookarounds.has(inner)) run.lookarounds.set(inner, inner.#matchEnds(run));
      return (run.lookarounds.get(inner)?.[position] === 1) !== node.negate;
    };
  }

  /** Marks each position at which a match ends, wherever it began. */
  #matchEnds(run: Run): Uint8Array {
    const { length } = run.characters;
    const ends = new Uint8Array(length + 1);
    let reached: State[] = [];
    for (let count = 0; count <= length; count++) {
      const position = this.direction === 1 ? count : length - count;
      const character = run.characters[this.direction === 1 ? position : position - 1];
      const [open, visit] = [reached, ++this.#visit];
      reached = [];
      for (let state: State | undefined = this.#start; state; state = open.pop()) {
        if (state.visitedAt === visit) continue;
        state.visitedAt = visit;
        if (--run.stepsLeft < 0) throw new Unmatchable();
        if (state === this.#end) ends[position] = 1;
        else if (state.takes) {
          if (character !== undefined && state.takes(character)) reached.push(state.next[0] as State);
        } else if (!state.holds || state.holds(run, position)) for (const next of state.next) open.push(next);
      }
    }
    return ends;
  }
}
