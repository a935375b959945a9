/** Disassembly for a reader, in the mode that each instruction really runs in, as far as that can be known. */

import { hex } from "@scure/base";
import { notesIfAny } from "../../base/calls/notes.ts";
import { formatAddress } from "../../base/hex.ts";
import { AddressFilter } from "../../cores/instrumentation/address-filter.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import { type CodeLog, Logged, loggedMode } from "../../formats/code-log/code-log.ts";
import {
  type Decoded,
  type Fetched,
  LONGEST_INSTRUCTION,
  type Mode,
} from "../../formats/instructions/instruction.ts";
import type { Code } from "../debugger/code.ts";
import type { Debugger, Moment } from "../debugger/debugger.ts";
import { kindAt, modeRunIn } from "../debugger/known-modes.ts";
import { lookBack } from "../debugger/look-back.ts";
import { compactText } from "./compact.ts";

/** How many frames back to look for code having run: for the first line of a listing, and for the rest. */
const LOOK_BACK = { start: 600, rest: 8 };
/** How many instructions a guess is judged by. */
const SAMPLE = 12;
const LONGEST_WITH_MODES = 4;
const ARM_ALWAYS = 0xe;

type Flag = "thumb" | "shortA" | "shortIndex";
type Source = "given" | "cpu" | "ran" | "symbols" | "address" | "guess";

export interface ListingRequest {
  address: number | undefined;
  /** The bank to list, where the address came from a name or a line. */
  romOffset?: number | undefined;
  /** The file to read that bank from, if not the running game's. */
  rom?: Uint8Array | undefined;
  /** What play has shown of that file, on a CPU that has modes. */
  log?: CodeLog | undefined;
  compact?: boolean | undefined;
  count: number;
  /** How many instructions before `address` to list as well. */
  before?: number | undefined;
  mode: Partial<Record<Flag, boolean | undefined>> | undefined;
}

/** A mode, with the flags of it that are only guessed. */
interface ModeEstimate {
  mode: Mode;
  unsure: Flag[];
}

interface Line extends Decoded {
  source: Source;
  /** Whether this line, or one before it, would decode differently if a guess were wrong. */
  isGuess: boolean;
}

function flagsOf({ instrumentation }: Code): Flag[] {
  if (!instrumentation.mode) return [];
  return instrumentation.instructionSet === "arm" ? ["thumb"] : ["shortA", "shortIndex"];
}

/** Most ARM instructions have the condition "always". Wrong widths on the 65816 turn operands into rare opcodes. */
function guess(code: Code, address: number, present: Mode): Mode {
  if (code.instrumentation.instructionSet === "arm") {
    const words = code.listing(address, SAMPLE, { thumb: false });
    return {
      thumb: words.filter(({ bytes }) => (bytes[3] ?? 0) >> 4 === ARM_ALWAYS).length * 2 <= words.length,
    };
  }
  const oddities = (mode: Mode) => {
    const lines = code.listing(address, SAMPLE, mode);
    const end = lines.findIndex(({ flow }) => flow === "jump" || flow === "return");
    return lines
      .slice(0, end < 0 ? undefined : end)
      .filter(({ text }) => /^(brk|cop|wdm|stp)|,s\b/.test(text)).length;
  };
  const { shortA = false, shortIndex = false } = present;
  const modes = [shortA, !shortA].flatMap((a) =>
    [shortIndex, !shortIndex].map((index) => ({ shortA: a, shortIndex: index })),
  );
  return modes.reduce((best, mode) => (oddities(mode) < oddities(best) ? mode : best));
}

/** What is still known at the next instruction. */
function estimateAfter(line: Decoded, { unsure }: ModeEstimate, all: Flag[]): ModeEstimate {
  const mode = { ...line.mode, ...line.nextMode };
  const isElsewhere = ["jump", "return", "halt", "invalid"].includes(line.flow);
  // An ARM routine returns in its caller's mode, but a 65816's may leave other widths.
  const mayChange = mode.thumb === undefined && (line.flow === "call" || /^(plp|xce)/.test(line.text));
  if (isElsewhere || /^(plb|pld|tcd|mv[np])/.test(line.text))
    Object.assign(mode, { dataBank: 0, directPage: 0 });
  if (isElsewhere || mayChange) return { mode, unsure: all };
  const [, bits] = line.nextMode ? line.bytes : [];
  const isSet = (flag: Flag) => (bits ?? 0) & (flag === "shortA" ? 0x20 : 0x10);
  return { mode, unsure: unsure.filter((flag) => !isSet(flag)) };
}

function asData(fetched: Fetched, mode: Mode): Decoded {
  const length = fetched.pc % 4 === 0 && fetched.bytes.length >= 4 ? 4 : Math.min(2, fetched.bytes.length);
  const digits = hex.encode(fetched.bytes.slice(0, length).reverse());
  return {
    ...fetched,
    mode,
    length,
    text: `${length === 4 ? ".word" : ".hword"} 0x${digits}`,
    flow: "invalid",
  };
}

class Lister {
  readonly #flags: Flag[];
  readonly #given: Mode;
  readonly #start: number;
  readonly #isOdd: boolean;
  readonly #cpu: { pc: number; mode: Mode } | undefined;

  constructor(
    private readonly debug: Debugger,
    private readonly code: Code,
    private readonly request: ListingRequest,
  ) {
    this.#flags = flagsOf(code);
    this.#given = Object.fromEntries(
      this.#flags.flatMap((flag) => (request.mode?.[flag] === undefined ? [] : [[flag, request.mode[flag]]])),
    );
    const cpu = request.address === undefined || code.instrumentation.mode ? debug.cpu() : undefined;
    this.#cpu = cpu && { pc: cpu.pc, mode: code.modeOf(cpu) };
    const asked = request.address ?? (cpu?.pc as number);
    this.#isOdd = this.#flags.includes("thumb") && asked % 2 === 1;
    this.#start = asked - Number(this.#isOdd);
    if (code.fetch(this.#start).bytes.length === 0) debug.timeline.emulator.bus.readByte(this.#start);
  }

  lines(end = Number.POSITIVE_INFINITY): Line[] {
    const { code } = this;
    const lines: Line[] = [];
    const hasAllGiven = this.#flags.every((flag) => flag in this.#given);
    let estimate: ModeEstimate = { mode: {}, unsure: this.#flags };
    let [source, isGuess]: [Source, boolean] = ["guess", false];
    for (let pc = this.#start; lines.length < this.request.count && pc < end; ) {
      const fetched = code.fetch(pc);
      if (fetched.bytes.length === 0) break;
      const isFirst = lines.length === 0;
      const known = hasAllGiven && !isFirst ? undefined : this.#known(fetched, isFirst);
      if (known) [estimate, source, isGuess] = [{ mode: known.mode, unsure: [] }, known.source, false];
      else if (isFirst && this.#cpu) estimate.mode = guess(code, pc, this.#cpu.mode);
      if (isFirst && Object.keys(this.#given).length > 0) {
        estimate = {
          mode: { ...estimate.mode, ...this.#given },
          unsure: estimate.unsure.filter((flag) => !(flag in this.#given)),
        };
        if (hasAllGiven) source = "given";
      }
      const { mode, unsure } = estimate;
      const line = known?.isData && !hasAllGiven ? asData(fetched, mode) : code.decode(fetched, mode);
      isGuess ||=
        !hasAllGiven &&
        unsure.some(
          (flag) =>
            flag === "thumb" || code.decode(fetched, { ...mode, [flag]: !mode[flag] }).length !== line.length,
        );
      lines.push({ ...line, source, isGuess });
      estimate = estimateAfter(line, estimate, this.#flags);
      pc += line.length;
      // The 65816's program counter wraps within its bank.
      if (this.#flags.includes("shortA") && pc >> 16 !== line.pc >> 16) break;
    }
    return lines;
  }

  #known(fetched: Fetched, isFirst: boolean): { mode: Mode; source: Source; isData?: boolean } | undefined {
    const { emulator, symbols } = this.debug.timeline;
    if (this.#flags.length === 0) return undefined;
    if (isFirst && this.#isOdd) return { mode: { thumb: true }, source: "address" };
    if (fetched.pc === this.#cpu?.pc && fetched.romOffset === this.debug.code.romOffsetOf(fetched.pc))
      return { mode: this.#cpu.mode, source: "cpu" };
    const ran = modeRunIn(emulator, fetched) ?? this.#logged(fetched);
    if (ran) return { mode: ran, source: "ran" };
    if (!this.#flags.includes("thumb")) return undefined;
    const kind = kindAt(symbols, fetched);
    if (kind) return { mode: { thumb: kind === "thumb" }, source: "symbols", isData: kind === "data" };
    return isFirst && fetched.pc % 4 === 2 ? { mode: { thumb: true }, source: "address" } : undefined;
  }

  #logged({ romOffset }: Fetched): Mode | undefined {
    const flags = this.request.log?.flags[romOffset ?? -1] ?? 0;
    return flags & Logged.OPCODE ? loggedMode(flags, this.#flags.includes("thumb")) : undefined;
  }

  /** Replays the past to learn the modes of the lines that ran in it. Returns false if none was in doubt. */
  async learn(lines: Line[]): Promise<boolean> {
    const { debug } = this;
    const doubted = lines.find(({ isGuess }) => isGuess);
    if (!doubted) return false;
    const frames = lines[0]?.source === "guess" ? LOOK_BACK.start : LOOK_BACK.rest;
    // Testing only the low bits includes the mirrors.
    const end = this.#start + lines.length * LONGEST_WITH_MODES;
    const pcs = AddressFilter.of([{ interval: [this.#start, end], mask: 0x7fff }]);
    const watch = (_: unknown, report: (found: { moment: Moment }) => void) => ({
      pcs,
      instruction: (cpu: Stopped, instruction: number) => {
        const { pc, romOffset } = debug.code.running(cpu);
        if (romOffset === undefined ? pc === doubted.pc : romOffset === doubted.romOffset)
          report({ moment: { frame: debug.frame, instruction } });
      },
    });
    await lookBack(debug, Math.max(0, debug.here.frame - frames), watch, { includesHere: true });
    return true;
  }
}

/**
 * Code cannot be decoded backwards. So this lists forwards from further back, and takes the first listing that lands on
 * `address`. It tries the places where the symbols begin a line or have a label before any others.
 */
function linesBefore(
  debug: Debugger,
  code: Code,
  address: number,
  { before = 0, mode, log }: ListingRequest,
): Line[] {
  const { symbols } = debug.timeline;
  const longest = code.instrumentation.instructionSet === "68000" ? LONGEST_INSTRUCTION : LONGEST_WITH_MODES;
  const step = ["arm", "68000"].includes(code.instrumentation.instructionSet) ? 2 : 1;
  let first = address;
  while (before > 0 && address - first < (before + SAMPLE) * longest && code.leadsOn(first - step, address))
    first -= step;
  const starts = Array.from({ length: (address - first) / step }, (_, at) => first + at * step);
  const isKnown = (pc: number) =>
    symbols.nameAt(pc, code.romOffsetOf(pc)) ||
    symbols.source.statementsAt(pc, code.romOffsetOf(pc)).length > 0;
  const early = starts.slice(0, SAMPLE * longest);
  for (const start of [...early.filter(isKnown), ...early]) {
    const lines = new Lister(debug, code, { address: start, count: starts.length, mode, log }).lines(address);
    const last = lines.at(-1);
    if (last && last.pc + last.length === address) return lines.slice(-before);
  }
  return [];
}

function notesOn(code: Code, lines: Line[], count: number): string[] {
  const notes = [];
  const guessed = lines.find(({ isGuess }) => isGuess);
  if (guessed)
    notes.push(
      `${guessed.mode.thumb === undefined ? "The registers' widths are" : "ARM or Thumb is"} a guess in the lines marked "guess", from ${formatAddress(guessed.pc)}: they were not seen to run. If they read wrongly, give "mode".`,
    );
  const broken = lines.find(({ pc, romOffset }, at) => {
    const before = lines[at - 1];
    if (before?.romOffset === undefined) return false;
    return (
      romOffset !== before.romOffset + pc - before.pc ||
      code.bankOf(romOffset) !== code.bankOf(before.romOffset)
    );
  });
  if (broken)
    notes.push(
      `The bank ends before ${formatAddress(broken.pc)}. The lines from there are whatever is mapped now.`,
    );
  if (lines.length < count) notes.push("It stops at the end of the bank, or of what can be read.");
  return notes;
}

function modeText({ thumb, shortA, shortIndex }: Mode): string {
  if (thumb !== undefined) return thumb ? ".thumb" : ".arm";
  return `.a${shortA ? 8 : 16} .i${shortIndex ? 8 : 16}`;
}

export async function listing(debug: Debugger, request: ListingRequest) {
  const { timeline } = debug;
  const code = debug.code.withBank(request.address ?? 0, request.romOffset, request.rom);
  const lister = new Lister(debug, code, request);
  const unaided = lister.lines();
  const ahead = (await lister.learn(unaided)) ? lister.lines() : unaided;
  const lines = [...linesBefore(debug, code, ahead[0]?.pc ?? 0, request), ...ahead];
  const flags = flagsOf(code);
  const modeOf = (line: Line | undefined) =>
    line && flags.length > 0
      ? Object.fromEntries(flags.map((flag) => [flag, Boolean(line.mode[flag])]))
      : undefined;
  const [first, last] = [lines[0], lines.at(-1)];
  const described = lines.map((line, at) => {
    const { pc, symbol, ...place } = code.place(line);
    const before = lines.slice(0, at).findLast(({ text }) => !text.startsWith("."));
    const expected = { ...before?.mode, ...before?.nextMode };
    const isNewMode =
      before && !line.text.startsWith(".") && flags.some((flag) => line.mode[flag] !== expected[flag]);
    return {
      address: pc,
      bytes: hex.encode(line.bytes.subarray(0, line.length)),
      text: line.text,
      mode: isNewMode ? modeOf(line) : undefined,
      guess: line.isGuess || undefined,
      label: timeline.symbols.nameAt(line.pc, line.romOffset),
      ...place,
      sourceText: timeline.symbols.source.lineAt(line.pc, line.romOffset)?.text?.trim(),
      comment: timeline.symbols.commentAt(line.pc, line.romOffset),
    };
  });
  const asText = () =>
    compactText(
      described.map(({ address, text, label, guess, mode, comment, source, sourceText }, at) => ({
        pc: Number(address),
        text,
        label,
        remarks: [
          guess && "guess",
          mode && modeText(mode),
          source !== described[at - 1]?.source && [source, sourceText].join(" ").trim(),
          comment,
        ],
      })),
    );
  const { bank, romOffset } = described[0] ?? {};
  return {
    mode: modeOf(first),
    modeFrom: flags.length > 0 ? first?.source : undefined,
    ...(request.compact ? { bank, romOffset, text: asText() } : { lines: described }),
    next: last && formatAddress(last.pc + last.length),
    notes: notesIfAny(notesOn(code, lines, request.count + lines.length - ahead.length)),
  };
}
