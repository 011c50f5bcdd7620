import { anyToken, END_OF_REASONING } from "../../syntax/template-tokens.js";
import { readMarkedRun, readUnmarkedAnswer, skipEndTokens } from "../reading/call-run.js";
import { sticky } from "../reading/cursor.js";
import { CallSequence, type Leak } from "./call-sequence.js";
import {
  AFTER_SENTENCE,
  BARE,
  BRACKETED,
  GLUED,
  type Markers,
  NOTABLE,
  SECTION_TOKENS,
  type Section,
  UNMARKED,
} from "./markers.js";
import { Quotation } from "./quotation.js";
import { TextWindow } from "./text-window.js";

/** `marked` takes the forms with a template's own markers. `all` adds a reply that is nothing but JSON or Python. */
export type LeakPolicy = "marked" | "all";

export interface ScanOptions {
  policy: LeakPolicy;
  /** The names on offer, exactly. */
  toolNames: ReadonlySet<string>;
  /** Whether a name, which may be garbled, stands for one of them. */
  isTool(name: string): boolean;
  /** Whether one of them has a field of this name. */
  isField?(key: string): boolean;
  /** The text is a reasoning field, where a call that prose follows was only a plan. */
  isReasoning?: boolean;
}

/** Why a scan stops before the end: a call may start here, or the prose here needs more text to be understood. */
type Pause = "may-be-call" | "unfinished";

/**
 * The scan stops when it has used up its work budget, and finds no call in a finished reply. In a stream the budget
 * grows with the text, so the rest is held back as a possible call.
 */
const OUT_OF_BUDGET: Pause = "may-be-call";

const REASONING_END = sticky(anyToken(END_OF_REASONING));
const QUOTATION_END = /["'`”»]|<\/|-->/y;
const WORD = /[\w.-]{1,128}/y;

/**
 * Finds the calls that a reply ends in, as opposed to those that it only contains. It goes through the text once, from
 * the left, and can do so while the text is still coming: `safeLength` then says how much is surely prose.
 */
export class LeakScanner {
  safeLength = 0;
  readonly #window: TextWindow;
  readonly #sequence: CallSequence;
  readonly #quotation = new Quotation();
  /** What kind of place the scan is at. A call may start at any but `prose`. */
  #place: "line" | "answer" | "start" | "sentence" | "prose" = "line";
  #isAnswerBlank = true;

  constructor(
    private readonly options: ScanOptions,
    isFinal = false,
  ) {
    this.#window = new TextWindow(isFinal);
    this.#sequence = new CallSequence(options.isReasoning === true);
  }

  static find(text: string, options: ScanOptions): Leak | undefined {
    const scanner = new LeakScanner(options, true);
    scanner.push(text);
    const leak = scanner.#sequence.outcome();
    return leak && { ...leak, start: Math.min(leak.start, text.length) };
  }

  get hasDeclinedCall(): boolean {
    return this.#sequence.declined !== undefined;
  }

  push(piece: string): void {
    const window = this.#window;
    if (!window.append(piece)) return;
    this.safeLength = window.proseUpTo(this.#scan() === "may-be-call" ? window.at : window.text.length);
    window.dropScanned();
  }

  #scan(): Pause | undefined {
    const window = this.#window;
    while (window.at < window.text.length) {
      const pause = this.#step();
      if (pause) return pause;
    }
    return undefined;
  }

  #step(): Pause | undefined {
    switch (this.#place) {
      case "line":
      case "answer":
        return this.#mayBeWholeAnswer() ? this.#tryUnmarked() : this.#enterLine();
      case "start":
        return this.#tryStart();
      case "sentence":
        if (this.#window.mayBecome(GLUED)) return "may-be-call";
        this.#place = this.#window.peek(GLUED.pattern) ? "start" : "prose";
        return undefined;
      default:
        return this.#stepInProse();
    }
  }

  #enterLine(): Pause | undefined {
    const window = this.#window;
    if (this.#place === "line") {
      if (!window.isFinal && Quotation.isHeadUnfinished(window.text, window.at)) return "unfinished";
      window.at = this.#quotation.startLine(window.text, window.at);
    }
    this.#place = "start";
    return undefined;
  }

  /** Moves to the next character that may matter, and past it. */
  #stepInProse(): Pause | undefined {
    const window = this.#window;
    NOTABLE.lastIndex = window.at;
    const { 0: found = "", index = window.text.length } = NOTABLE.exec(window.text) ?? {};
    const end = index + found.length;
    window.at = index;
    if (found === "\n") {
      this.#quotation.endLine(window.before(index));
      this.#place = "line";
    } else if (found.startsWith("`")) {
      if (end === window.text.length && !window.isFinal) return "unfinished";
      this.#quotation.backticks(found.length);
    } else if (found !== "" && !this.#quotation.isQuoted) {
      if ("<[]◁".includes(found)) {
        const pause = this.#tryBracket();
        if (pause || window.at !== index) return pause;
      } else if (AFTER_SENTENCE.test(window.before(end))) this.#place = "sentence";
    }
    window.at = end;
    return undefined;
  }

  /** Whether one of these tokens, or a tool's name, starts here or may yet do so. */
  #mayStartWith(markers: Markers): boolean {
    const window = this.#window;
    const { toolNames } = this.options;
    if (window.peek(markers.pattern) || window.mayBecome(markers)) return true;
    const word = window.peek(WORD);
    if (word === undefined) return false;
    return word === window.openEnd ? [...toolNames].some((name) => name.startsWith(word)) : toolNames.has(word);
  }

  #mayBeWholeAnswer(): boolean {
    return this.#isAnswerBlank && this.options.policy === "all" && !this.options.isReasoning;
  }

  #tryUnmarked(): Pause | undefined {
    const window = this.#window;
    if (window.isOverBudget) return OUT_OF_BUDGET;
    const [cursor, from] = [window.cursor(this.options.isTool), window.at];
    if (cursor.isAtEnd && !window.isFinal) return "may-be-call";
    window.at = cursor.next();
    const mayBeOne = this.#mayStartWith(UNMARKED);
    window.at = from;
    const run = mayBeOne ? readUnmarkedAnswer(cursor) : undefined;
    if (mayBeOne && !window.settle(cursor)) return "may-be-call";
    this.#isAnswerBlank = false;
    if (!run) return undefined;
    this.#sequence.takeUnmarked({
      ...run,
      start: window.proseUpTo(from),
      name: cursor.name,
      markup: window.text.slice(from),
    });
    window.at = window.text.length;
    return undefined;
  }

  #tryStart(): Pause | undefined {
    const window = this.#window;
    const from = window.at;
    if (window.text[from] === " ") {
      window.at++;
      return undefined;
    }
    let pause: Pause | undefined;
    if (!this.#quotation.isQuoted) pause = this.#mayStartWith(BARE) ? this.#tryRun(false) : this.#tryBracket();
    if (!pause && window.at === from) this.#place = "prose";
    return pause;
  }

  #tryBracket(): Pause | undefined {
    const window = this.#window;
    if (window.mayBecome(BRACKETED)) return "may-be-call";
    const token = window.peek(BRACKETED.pattern);
    if (token === undefined) return undefined;
    const section = SECTION_TOKENS.get(token);
    if (section === undefined)
      return this.#tryRun(this.#place === "prose" && !AFTER_SENTENCE.test(window.before(window.at)));
    window.at += token.length;
    this.#enterSection(section);
    return undefined;
  }

  #enterSection(section: Section): void {
    const sequence = this.#sequence;
    this.#place = "start";
    if (section === "other-turn") sequence.startOtherTurn();
    else if (section === "reasoning") sequence.startReasoning();
    else if (section === "answer" || sequence.isInReasoning) {
      sequence.endReasoning();
      this.#place = "answer";
      this.#isAnswerBlank = true;
    }
  }

  /** Reads the calls that start here, if any do, and moves past them. */
  #tryRun(isMidSentence: boolean): Pause | undefined {
    const window = this.#window;
    if (window.isOverBudget) return OUT_OF_BUDGET;
    const cursor = window.cursor(this.options.isTool);
    const run = readMarkedRun(cursor, isMidSentence);
    const runEnd = cursor.at;
    const reasoningEnd = run ? (cursor.take(REASONING_END)?.[0] ?? "") : "";
    if (run) skipEndTokens(cursor);
    const followedBy = cursor.isAtEnd ? "nothing" : cursor.peek(QUOTATION_END) ? "quote" : "prose";
    if (!window.settle(cursor)) return "may-be-call";
    if (!run) return undefined;

    const { name = run.calls[0]?.name } = cursor;
    const toolName = name !== undefined && this.options.isTool(name) ? name : undefined;
    const start = window.proseUpTo(window.at);
    const markup = window.text.slice(window.at, runEnd);
    this.#sequence.takeMarked({ ...run, start, markup, reasoningEnd, name, toolName, isMidSentence, followedBy });
    window.at = followedBy === "nothing" ? window.text.length : runEnd;
    this.#place = "prose";
    return undefined;
  }
}
