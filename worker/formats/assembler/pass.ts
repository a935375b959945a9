/** One pass over the source. Whatever lies ahead of a statement is taken from the pass before. */

import { CallError, quote, unlessRefused } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { Mode } from "../instructions/instruction.ts";
import { bytesOf, directiveOf, isDirective, modeDirectiveOf, unknownDirective } from "./directives.ts";
import type { Dialect, Statement, Term } from "./encoder.ts";
import { evaluate } from "./expression.ts";
import { ModeFlow } from "./mode-flow.ts";
import { type GameNames, Names } from "./names.ts";
import { shown, splitOperands } from "./operands.ts";
import type { Entry, Words } from "./source.ts";
import { stringBytes } from "./strings.ts";

export interface AssemblyOptions extends GameNames {
  /** Where the CPU will see the first byte. */
  address: number;
  /** Leave out whatever is not known, and the assembler does not rely on it. */
  mode?: Mode;
  /** Whether two addresses are mirrors of one byte, which lets the 65816 reach a name by a shorter address. */
  isSameByte?(first: number, second: number): boolean;
  /** The mode of the game's instruction at an address, if known, which tells a Thumb routine from an ARM one. */
  modeAt?(address: number): Mode | undefined;
}

export interface Piece {
  entry: Entry;
  address: number;
  bytes: number[];
  mode: Mode;
  isInstruction: boolean;
}

const LITERAL_SIZE = 4;

export class Pass {
  readonly names: Names;
  readonly pieces: Piece[] = [];
  /** The first fault of each entry. */
  readonly faults = new Map<Entry, CallError>();
  readonly notes = new Map<Entry, string>();
  private readonly flow: ModeFlow;
  private readonly isFirst: boolean;
  #address: number;
  #before: Pass | undefined;
  readonly #leastLengths: Map<Entry, number>;
  private readonly poolAddresses: number[] = [];
  /** The place in the next pool of each value. */
  #literals = new Map<number, number>();
  /** The mode of each instruction, by its address. */
  readonly #modes = new Map<number, Mode>();
  /** The names that the present entry has looked up, and whether any of them had no value yet. */
  #used = { keys: [] as string[], hasGuess: false };

  constructor(
    entries: Entry[],
    readonly dialect: Dialect,
    readonly options: AssemblyOptions,
    before?: Pass,
  ) {
    this.names = new Names(options, before?.names);
    // The first pass cannot follow a jump ahead, so what it found of the modes is not kept.
    this.flow = new ModeFlow(options.mode ?? {}, before?.isFirst ? undefined : before?.flow.backward);
    this.#address = options.address;
    this.#before = before;
    this.isFirst = !before;
    this.#leastLengths = before ? before.#leastLengths : new Map();
    if (before) before.#before = undefined;
    for (const entry of entries) {
      this.#used = { keys: [], hasGuess: !before };
      try {
        this.#take(entry);
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        this.#fault(entry, error);
      }
      if (this.#address - options.address > limits.assembledBytes)
        throw new CallError(`The result can have ${limits.assembledBytes} bytes at most.`);
    }
    this.#checkEnd();
    const { line = 1 } = entries.at(-1) ?? {};
    this.#emit(
      { kind: "statement", mnemonic: ".pool", operands: "", line, text: ".pool" },
      this.#placePool(),
      false,
    );
  }

  get mode(): Mode {
    return this.flow.mode;
  }

  /** Whether all that this pass took from the one before has turned out to be right. */
  get isSettled(): boolean {
    const state = ({ names, poolAddresses }: Pass) => JSON.stringify([[...names.definitions], poolAddresses]);
    return this.#before !== undefined && state(this) === state(this.#before) && this.flow.isSettled;
  }

  #fault(entry: Entry, error: CallError): void {
    if (!this.faults.has(entry)) this.faults.set(entry, error);
  }

  /** The literals that are left go at the end, where the CPU must not take them for code. */
  #checkEnd(): void {
    const last = this.pieces.at(-1);
    if (this.#literals.size === 0 || !last?.isInstruction) return;
    if (!this.dialect.fallsThrough?.(last.bytes, last.mode)) return;
    const advice = 'End with a branch or a return, or with "b 1f : .pool : 1:" to go on past them.';
    this.#fault(
      last.entry,
      new CallError(`The CPU would run on into the literals after this line. ${advice}`),
    );
  }

  #take(entry: Entry): void {
    if (entry.kind === "fault") throw new CallError(entry.message);
    if (entry.kind === "label") this.#label(entry.name);
    else if (entry.kind === "constant") this.#constant(entry);
    else if (entry.kind === "comment") this.#comment(entry);
    else this.#statement(entry);
  }

  #label(name: string): void {
    const term = { value: this.#address, isAddress: true, width: 0 };
    this.flow.label(this.names.define(name, { ...term, kind: "label", isGuess: false }));
  }

  #constant(entry: Entry & { kind: "constant" }): void {
    const kind = entry.canChange ? "variable" : "constant";
    let term: Term = { value: 0, isAddress: false, width: 0 };
    this.#used.hasGuess = false;
    try {
      term = this.#term(entry.expression);
    } finally {
      // One that fails is still defined, so that its uses do not fail as well.
      this.names.define(entry.name, { ...term, kind, isGuess: this.#used.hasGuess });
    }
    if (this.#used.hasGuess)
      throw new CallError(`${quote(entry.name)} rests on a name that is defined by itself.`);
  }

  /** To drop `rts` from `inx; rts` without a word would give wrong code. */
  #comment(entry: Entry & Words): void {
    const statement = { ...this.#statementOf(entry), doubt() {}, note() {}, literal: () => this.#address };
    const [first = ""] = splitOperands(entry.operands);
    const isCode = () =>
      isDirective(entry.mnemonic, this.dialect)
        ? entry.mnemonic.startsWith(".") || (stringBytes(first) ?? statement.term(first))
        : this.dialect.encode(statement);
    if (unlessRefused(isCode))
      throw new CallError(
        '";" starts a comment, but code follows it. Put " : " or a new line between two statements.',
      );
  }

  #statement(entry: Entry & Words): void {
    const { dialect } = this;
    const statement = this.#statementOf(entry);
    const setMode = modeDirectiveOf(entry.mnemonic, dialect);
    const directive = directiveOf(entry.mnemonic);
    if (setMode) this.#switchMode(entry, setMode(statement));
    else if (directive) {
      const followsCode = this.pieces.at(-1)?.isInstruction ?? false;
      this.#emit(
        entry,
        directive(statement, { dialect, followsCode, placePool: () => this.#placePool() }),
        false,
      );
    } else if (entry.mnemonic.startsWith(".") && !dialect.isMnemonic(entry.mnemonic))
      throw unknownDirective(entry.mnemonic, dialect);
    else this.#instruction(entry, statement);
  }

  /** As in GNU as, `.arm` after Thumb code moves on to the next word. */
  #switchMode(entry: Entry, part: Mode): void {
    const mode = { ...this.mode, ...part };
    const [before = 1, after = 1] = [this.mode, mode].map((each) => this.dialect.alignment?.(each));
    if (after > before && this.pieces.length > 0)
      this.#emit(entry, new Array(-this.#address & (after - 1)).fill(0), false);
    this.flow.declare(part);
  }

  #modeAt(address: number): Mode | undefined {
    if (!this.#before) return undefined;
    const isInSource = address >= this.options.address && address < this.#before.#address;
    return isInSource ? this.#before.#modes.get(address) : this.options.modeAt?.(address);
  }

  #instruction(entry: Entry, statement: Statement): void {
    this.#modes.set(this.#address, this.mode);
    const multiple = this.dialect.alignment?.(this.mode) ?? 1;
    if (this.#address % multiple !== 0)
      statement.doubt(
        `An instruction cannot be at ${shown(this.#address)}. Put ".balign ${multiple}" before it.`,
      );
    const encoded = this.dialect.encode(statement);
    if (!this.#used.hasGuess) this.#leastLengths.set(entry, encoded.bytes.length);
    this.#emit(entry, encoded.bytes, true);
    this.flow.instruction(encoded, this.#used.keys);
  }

  #emit(entry: Entry, bytes: number[], isInstruction: boolean): void {
    if (bytes.length > 0)
      this.pieces.push({ entry, address: this.#address, bytes, mode: this.mode, isInstruction });
    this.#address += bytes.length;
  }

  #term(expression: string): Term {
    const address = this.#address;
    return evaluate(expression, {
      address,
      hasNumberedLabel: (digits) => this.names.hasNumberedLabel(digits),
      bankOf: (name) => this.names.bankOf(name),
      lookUp: (name) => {
        const found = this.names.lookUp(name);
        if (found) this.#used.keys.push(found.key);
        this.#used.hasGuess ||= found?.definition.isGuess ?? true;
        const { value = address, isAddress = true, width = 0 } = found?.definition ?? {};
        return { value, isAddress, width };
      },
    });
  }

  #statementOf(entry: Entry & Words): Statement {
    return {
      mnemonic: entry.mnemonic,
      operands: entry.operands,
      address: this.#address,
      mode: this.mode,
      leastLength: this.#leastLengths.get(entry) ?? 0,
      value: (expression) => this.#term(expression).value,
      term: (expression) => this.#term(expression),
      isSameByte: (first, second) => first === second || (this.options.isSameByte?.(first, second) ?? false),
      modeAt: (address) => this.#modeAt(address),
      doubt: (message) => this.#fault(entry, new CallError(message)),
      note: (message) => this.notes.set(entry, message),
      literal: (value) => this.#literal(value >>> 0),
    };
  }

  #literal(value: number): number {
    const slot = this.#literals.get(value) ?? this.#literals.size;
    this.#literals.set(value, slot);
    const pool = this.#before?.poolAddresses[this.poolAddresses.length];
    return (pool ?? this.#address - (this.#address % LITERAL_SIZE) + LITERAL_SIZE) + slot * LITERAL_SIZE;
  }

  #placePool(): number[] {
    const values = [...this.#literals.keys()];
    const gap = values.length > 0 ? -this.#address & (LITERAL_SIZE - 1) : 0;
    this.poolAddresses.push(this.#address + gap);
    this.#literals = new Map();
    return [
      ...new Array(gap).fill(0),
      ...values.flatMap((value) => bytesOf(value, LITERAL_SIZE, this.dialect)),
    ];
  }
}
