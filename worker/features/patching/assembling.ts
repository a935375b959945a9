/** Assembles source for a place in a game, with that game's names. */

import { hex } from "@scure/base";
import { exactlyOne } from "../../base/calls/fields.ts";
import type { FileInput, Files } from "../../base/calls/files.ts";
import { CallError } from "../../base/errors.ts";
import { formatAddress, hexDigits } from "../../base/hex.ts";
import { limits } from "../../base/limits.ts";
import { textOf } from "../../base/text.ts";
import type { Instrumentation } from "../../cores/instrumentation/description.ts";
import { instrumentationOf } from "../../engine/emulator/instrumented-core.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { Assembler, Assembly } from "../../formats/assembler/assemble.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import {
  type Decoded,
  type Decoder,
  type InstructionSet,
  LONGEST_INSTRUCTION,
  type Mode,
} from "../../formats/instructions/instruction.ts";
import type { Program } from "../analysis/program.ts";
import { assemblerOn } from "../debugger/assembler.ts";
import { kindAt } from "../debugger/known-modes.ts";

const MOST_LINES = 40;
const MOST_LABELS = 40;

export interface SourceRequest extends FileInput {
  asm?: string;
  mode?: Mode;
}

export interface CodePlace {
  offset: number;
  address: number;
}

export async function sourceOf(files: Files, args: SourceRequest): Promise<string> {
  exactlyOne(args, ["asm", "path"]);
  return args.asm ?? textOf(await files.receive(args, limits.assemblyCharacters));
}

export function describeLabels(labels: Assembly["labels"]): Record<string, string> | undefined {
  const entries = Object.entries(labels).slice(0, MOST_LABELS);
  return entries.length > 0
    ? Object.fromEntries(entries.map(([name, address]) => [name, formatAddress(address)]))
    : undefined;
}

/** Assembles and lists code for one machine. */
export class GameAssembler {
  static async open(timeline: Timeline, program: Program): Promise<GameAssembler> {
    const instrumentation = await instrumentationOf(timeline.emulator.platform);
    const set = instrumentation.instructionSet;
    const [assembler, decoder] = await Promise.all([
      assemblerOn(timeline, instrumentation),
      loadDecoder(set),
    ]);
    return new GameAssembler(timeline, program, instrumentation, assembler, decoder);
  }

  private constructor(
    private readonly timeline: Timeline,
    readonly program: Program,
    private readonly instrumentation: Instrumentation,
    private readonly assembler: Assembler,
    private readonly decoder: Decoder,
  ) {}

  get set(): InstructionSet {
    return this.instrumentation.instructionSet;
  }

  /** The parts of a mode that decide how bytes decode. */
  get modeFlags(): ("thumb" | "shortA" | "shortIndex")[] {
    return this.set === "arm" ? ["thumb"] : this.set === "65816" ? ["shortA", "shortIndex"] : [];
  }

  /** Code is assembled for the address at which play has run it, which may be a mirror of the one that was `given`. */
  placeOf(offset: number, given: number | undefined): CodePlace {
    const { program } = this;
    const isKnown = program.instructionAt(offset) !== undefined;
    const map = this.timeline.emulator.platform.addressMap(
      withEdits(program.rom, [], Math.max(program.rom.length, offset + 1)),
    );
    const address =
      (isKnown ? undefined : given) ?? program.addressOf(offset) ?? given ?? map.addressOf(offset);
    if (address !== undefined) return { offset, address };
    throw new CallError(
      `The CPU never sees offset ${formatAddress(offset)} at an address that is known, so code cannot be assembled for it.`,
    );
  }

  /** What is known of the mode at a place. It leaves out whatever is not, such as the 65816's data bank. */
  modeAt({ offset, address }: CodePlace, given: Mode = {}): { mode: Mode; modeFrom?: string } {
    const unknown = Object.keys(given).find((flag) => !(this.modeFlags as string[]).includes(flag));
    if (unknown) throw new CallError(`This CPU's "mode" has no "${unknown}".`);
    if (this.modeFlags.length === 0) return { mode: {} };
    const { program, timeline } = this;
    const hasRun = program.kindAt(offset) === "ran";
    const mark = hasRun ? undefined : kindAt(timeline.symbols, { pc: address, romOffset: offset });
    const isMarked = mark === "arm" || mark === "thumb";
    const known = isMarked ? { thumb: mark === "thumb" } : program.instructionAt(offset)?.mode;
    const found = known && Object.fromEntries(this.modeFlags.map((flag) => [flag, Boolean(known[flag])]));
    const source = hasRun ? "ran" : isMarked ? "symbols" : "analysis";
    const isGiven = Object.keys(given).length > 0;
    return { mode: { ...found, ...given }, modeFrom: isGiven ? "given" : known ? source : "source" };
  }

  assemble(source: string, address: number, mode: Mode): Assembly {
    const map = this.timeline.emulator.platform.addressMap(this.program.rom);
    return this.assembler(source, {
      address,
      mode,
      modeAt: (at) => {
        const offset = map.offsetOf(at);
        const { mode, modeFrom } = offset === undefined ? {} : this.modeAt({ offset, address: at });
        return modeFrom === "source" ? undefined : mode;
      },
    });
  }

  decode(bytes: Uint8Array, pc: number, mode: Mode, romOffset?: number): Decoded {
    const start = bytes.subarray(0, LONGEST_INSTRUCTION);
    return { pc, romOffset, bytes: start, mode, ...this.decoder(start, pc, mode) };
  }

  /** Decodes what was assembled. Data is one line for each statement, with the flow `invalid`. */
  linesOf({ bytes, lines }: Assembly): Decoded[] {
    const origin = lines[0]?.address ?? 0;
    return lines.flatMap(({ address, length, mode, isInstruction }): Decoded[] => {
      const own = bytes.subarray(address - origin, address - origin + length);
      if (!isInstruction) {
        const text = `data ${hex.encode(own.subarray(0, 8))}${length > 8 ? "…" : ""}`;
        return [{ pc: address, romOffset: undefined, bytes: own, mode, length, text, flow: "invalid" }];
      }
      // One statement can be several instructions, as a long branch is.
      const decoded: Decoded[] = [];
      for (let at = 0; at < length; at += decoded.at(-1)?.length ?? length)
        decoded.push(this.decode(own.subarray(at), address + at, mode));
      return decoded;
    });
  }

  /** Lists instructions as text, with the names of variables and of routines whose bank is certain. */
  listing(lines: Decoded[]): string {
    const { symbols, emulator } = this.timeline;
    const map = emulator.platform.addressMap(this.program.rom);
    const nameOf = (address: number) =>
      map.isRom(address) && map.offsetOf(address) === undefined
        ? undefined
        : symbols.nameAt(address, map.offsetOf(address));
    const shown = lines.slice(0, MOST_LINES).map(({ pc, bytes, mode, text, flow }) => {
      return `${hexDigits(pc, 4)} ${flow === "invalid" ? text : this.decoder(bytes, pc, mode, nameOf).text}`;
    });
    return [...shown, ...(lines.length > MOST_LINES ? [`… and ${lines.length - MOST_LINES} more`] : [])].join(
      "\n",
    );
  }
}
