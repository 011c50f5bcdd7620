import { isObject } from "../../json/values.js";
import { MAX_DEPTH } from "../../mender/limits.js";
import { readContainerText, startsLikeContainer } from "../../syntax/argument-text.js";
import { replaceNamedSecrets } from "./named-values.js";
import { isSecretLabel, isSecretName, LABEL_KEYS, LABELLED_KEYS } from "./secret-names.js";
import { SECRET_SHAPES } from "./secret-patterns.js";

const SHORTEST_TRACKED_SECRET = 3;
const MAX_TRACKED_SECRETS = 100;
/** Words whose spelling decides how a value is repaired, and which give nothing away. */
const SYNTAX_WORDS = /^(?:true|false|null|none|undefined|bearer|basic)$/i;
/** An escape, a key inside JSON text, a word, or a symbol with no part in any syntax. */
const MASKABLE =
  /\\u[\da-fA-F]{4}|\\[\\"'/bfnrt]|(?<=[{,]\s{0,40}\\{0,3}["'])[\w-]{1,40}(?=\\*["']\s*:)|([\p{L}\p{N}]+)|([!#$%&?@^~|<>])/gu;

const LABEL_KEY = new RegExp(`^(?:parameter|field|header)?_?(?:${LABEL_KEYS})$`, "i");
const LABELLED_KEY = new RegExp(`^(?:parameter|field|header)?_?(?:${LABELLED_KEYS})$`, "i");

export interface MaskStyle {
  letter: string;
  keepsSymbols: boolean;
  /** Words that the schema itself spells out, such as the prefix in a `pattern`. */
  isPublic?(word: string): boolean;
}

export const PLAIN_MASK: MaskStyle = { letter: "x", keepsSymbols: false };

/**
 * Masks secrets character for character, keeping type, length and punctuation, so that the call still has the same
 * faults. A secret seen once is masked wherever else it turns up.
 */
export class Redactor {
  /** Whether anything was masked. */
  found = false;
  readonly #secrets = new Set<string>();

  constructor(private readonly style: MaskStyle = PLAIN_MASK) {}

  /** Redacts several values as one: a secret named in any is masked in all. */
  all<Values extends unknown[]>(...values: Values): Values {
    const once = values.map((value) => this.#value(value, false));
    return (this.found ? values.map((value) => this.#value(value, false)) : once) as Values;
  }

  #value(value: unknown, isSecret: boolean): unknown {
    if (typeof value === "string") return isSecret ? this.#maskSecret(value) : this.#text(value);
    if (typeof value === "number")
      return isSecret ? Number(this.#maskSecret(String(value)).replace(/[a-z].*/, "")) : value;
    // In an argument list a secret follows its flag, and in a list of headers its name.
    const followsSecretName = (items: unknown[], index: number): boolean => {
      const before = items[index - 1];
      return (
        typeof before === "string" &&
        (items.length === 2 ? /^[\w-]+$/ : /^--[\w-]+$/).test(before) &&
        isSecretName(before)
      );
    };
    if (Array.isArray(value)) {
      // The words of a command show their secrets only when they are read together.
      if (value.length > 1 && value.every((item) => typeof item === "string" && /^\S*[^\s:=]$/.test(item)))
        this.#text(value.join(" "));
      return value.map((item, index) => this.#value(item, isSecret || followsSecretName(value, index)));
    }
    if (!isObject(value)) return value;
    const namesSecret = Object.entries(value).some(
      ([key, name]) => LABEL_KEY.test(key) && typeof name === "string" && isSecretLabel(name),
    );
    return Object.fromEntries(
      Object.entries(value).map(([key, member]) => [
        this.byShape(key),
        this.#value(member, isSecret || isSecretName(key, member) || (namesSecret && LABELLED_KEY.test(key))),
      ]),
    );
  }

  #text(text: string): string {
    // Text that spells a container keeps its spelling, but its structure shows which values are secret.
    const spelled = startsLikeContainer(text) ? readContainerText(text, MAX_DEPTH) : undefined;
    if (spelled && "value" in spelled) this.#value(spelled.value, false);
    let masked = text;
    for (const secret of this.#secrets) {
      // A short secret may turn up inside a longer word by chance.
      const isChance = (at: number): boolean =>
        secret.length < 8 &&
        /[A-Za-z]/.test((masked[at - 1] ?? "") + (masked[at + secret.length] ?? "")) &&
        masked[at - 2] !== "\\";
      masked = masked.replaceAll(secret, (_found: string, at: number) => (isChance(at) ? secret : this.#mask(secret)));
    }
    return replaceNamedSecrets(this.byShape(masked), (secret) => this.#maskSecret(secret));
  }

  /** Masks only what shows by its form that it is a secret. */
  byShape(text: string): string {
    if (text.length < 10) return text;
    return SECRET_SHAPES.reduce(
      (masked, shape) =>
        masked.replace(shape, (_all: string, prefix: string, secret: string) => prefix + this.#maskSecret(secret)),
      text,
    );
  }

  #maskSecret(secret: string): string {
    const masked = this.#mask(secret);
    if (masked === secret) return secret;
    this.found = true;
    if (secret.length >= SHORTEST_TRACKED_SECRET && this.#secrets.size < MAX_TRACKED_SECRETS) {
      this.#secrets.add(secret).add(JSON.stringify(secret).slice(1, -1));
    }
    return masked;
  }

  #mask(secret: string): string {
    const { letter, keepsSymbols, isPublic } = this.style;
    return secret.replace(MASKABLE, (piece: string, word: string | undefined, symbol: string | undefined) => {
      if (symbol !== undefined) return keepsSymbols ? symbol : "*";
      if (word === undefined) return piece.startsWith("\\u") ? "\\u0078" : piece;
      if (SYNTAX_WORDS.test(word)) return word;
      // A leading zero decides whether digits are read as a number.
      if (/^0\d+$/.test(word)) return "0".padEnd(word.length, "1");
      let kept = isPublic ? Math.min(word.length, 40) : 0;
      while (kept > 0 && !isPublic?.(word.slice(0, kept))) kept--;
      const rest = word
        .slice(kept)
        .replace(/./gu, (character) =>
          /\d/.test(character) ? "1" : /\p{Lu}/u.test(character) ? letter.toUpperCase() : letter,
        );
      return word.slice(0, kept) + rest;
    });
  }
}

/** Free text with its secrets masked, each character for character. */
export function maskSecrets(text: string): string {
  return new Redactor().all(text)[0];
}

/** For a sentence of ours that may quote a secret. Names prove nothing in it: `token: wrong-type` gives none away. */
export function maskQuotedSecrets(sentence: string): string {
  return new Redactor().byShape(
    sentence.replace(/(?<=^|\s)'[^']*'/g, (quoted) => `'${maskSecrets(quoted.slice(1, -1))}'`),
  );
}
