/** The labels and constants of one pass over the source. */

import { CallError, didYouMean, quote } from "../../base/errors.ts";
import type { Term } from "./encoder.ts";

export interface GameNames {
  /** The game's symbols and its hardware's registers. A name that the source defines hides theirs. */
  addressOf?(name: string): number | undefined;
  /** Whether such a name stands for a plain number, and not for a place in memory. */
  isConstant?(name: string): boolean;
  /** The bank of ROM that a symbol is in. */
  bankOf?(name: string): number | undefined;
  /** What `addressOf` knows, for "did you mean". */
  names?(): string[];
}

export interface Definition extends Term {
  kind: "label" | "constant" | "variable";
  /** Whether it rests on a name that has no value yet. */
  isGuess: boolean;
}

/** Labels such as `:`, `++` and `1:` can be defined many times, and are told apart by their order. */
const REPEATABLE = /^(?::|\++|-+|\d+)$/;
const LOCAL = /^[.@]|^\d+\$$/;

/** Carries its name, since a guess at what was meant is slow and only the errors that are shown need one. */
export class UnknownName extends CallError {
  constructor(readonly unknown: string) {
    super(`Unknown name ${quote(unknown)}.`);
  }
}

export class Names {
  /** A local label's key starts with the label that it follows, as in `copy.loop`. */
  readonly definitions = new Map<string, Definition>();
  readonly #counts = new Map<string, number>();
  private readonly localKeys = new Map<string, string[]>();
  #scope = "";
  #before: Names | undefined;

  constructor(
    readonly game: GameNames,
    before?: Names,
  ) {
    this.#before = before;
    // Only one pass is ever looked back at.
    if (before) before.#before = undefined;
  }

  /** Returns the key under which it is kept. */
  define(name: string, definition: Definition): string {
    let key = name;
    if (REPEATABLE.test(name)) {
      const count = this.#counts.get(name) ?? 0;
      this.#counts.set(name, count + 1);
      key = `${name} ${count}`;
    } else if (LOCAL.test(name)) {
      key = this.#scope + name;
      this.localKeys.set(name, [...(this.localKeys.get(name)?.slice(0, 1) ?? []), key]);
    } else if (definition.kind === "label") this.#scope = name;
    const earlier = this.definitions.get(key);
    if (earlier && (earlier.kind !== "variable" || definition.kind !== "variable"))
      throw new CallError(`${quote(name)} is defined twice.`);
    this.definitions.set(key, definition);
    return key;
  }

  /** In the first pass, a name that is not known yet gives undefined. */
  lookUp(name: string): { key: string; definition: Definition } | undefined {
    const ordered = this.#orderedKey(name);
    const key = ordered ?? (LOCAL.test(name) ? this.#localKey(name) : name);
    const definition = this.definitions.get(key) ?? this.#before?.definitions.get(key);
    if (definition) return { key, definition };
    const value = ordered ? undefined : this.game.addressOf?.(name);
    if (value !== undefined)
      return {
        key,
        definition: {
          kind: "label",
          value,
          isAddress: !this.game.isConstant?.(name),
          width: 0,
          isGuess: false,
        },
      };
    if (!this.#before) return undefined;
    if (!ordered) throw new UnknownName(name);
    throw new CallError(
      `There is no label for ${quote(name)} ${/[+f]$/.test(name) ? "after" : "before"} this line.`,
    );
  }

  bankOf(name: string): number {
    const isOwn = (this.#before ?? this).definitions.has(name) || LOCAL.test(name);
    const bank = isOwn ? undefined : this.game.bankOf?.(name);
    if (bank !== undefined) return bank;
    this.lookUp(name);
    throw new CallError(
      `The bank of ${quote(name)} is not known. BANK takes one of the game's symbols in ROM.`,
    );
  }

  hasNumberedLabel(digits: string): boolean {
    return this.#counts.has(digits) || !this.#before || this.#before.#counts.has(digits);
  }

  /** The labels that have names, by their keys. */
  get labels(): Record<string, number> {
    const named = [...this.definitions].filter(([key, { kind }]) => kind === "label" && !key.includes(" "));
    return Object.fromEntries(named.map(([key, { value }]) => [key, value]));
  }

  adviceOn(name: string): string {
    if (this.localKeys.has(name))
      return " A local label is known only up to the next label that is not local.";
    if (/^[\da-f]{2,}h?$/i.test(name) && /\d|^f+h?$/i.test(name))
      return ` For hex, write $${name.replace(/h$/i, "")}.`;
    const own = [...this.definitions.keys(), ...this.localKeys.keys()].filter((key) => !key.includes(" "));
    return didYouMean(name, [...own, ...(this.game.names?.() ?? [])]);
  }

  #orderedKey(name: string): string | undefined {
    const [, colon, signs = "", digits, direction] = /^(?:(:?)(\++|-+)|(\d+)([bf]))$/.exec(name) ?? [];
    if (!signs && !digits) return undefined;
    // ca65's `:++` is the second `:` from here, but `++` is a label of its own.
    const [label, steps] = colon ? [":", signs.length] : [digits ?? signs, 1];
    const isAhead = direction === "f" || signs.startsWith("+");
    return `${label} ${(this.#counts.get(label) ?? 0) + (isAhead ? steps - 1 : -steps)}`;
  }

  /** A local label that the source has only once is known everywhere, as GNU's `.L1` is. */
  #localKey(name: string): string {
    const all = this.#before?.localKeys.get(name);
    return all?.length === 1 ? (all[0] as string) : this.#scope + name;
  }
}
