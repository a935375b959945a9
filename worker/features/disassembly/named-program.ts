/** The analysed program as the `disasm` ops show it, with the game's names. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { locateOn } from "../../engine/timeline/scope.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import type { Decoded, Decoder } from "../../formats/instructions/instruction.ts";
import type { Place, Program } from "../analysis/program.ts";
import { programOf } from "../analysis/program-of.ts";
import { Routines } from "../analysis/routines.ts";
import type { Code } from "../debugger/code.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import { type RomPlaceRequest, RomPlaces } from "../patching/places.ts";
import { WorkingCopy } from "../patching/working-copy.ts";

/** A place as a call gave it. It has an address, an offset or both. */
interface AskedPlace {
  address: number | undefined;
  romOffset: number | undefined;
  isBankGiven: boolean;
}

export class NamedProgram {
  readonly routines: Routines;

  /** Without a bank, an address means what is mapped there now. Without either, it is where the CPU stands. */
  static async ask({ timeline, debug }: DebugContext, request: RomPlaceRequest): Promise<AskedPlace> {
    if (request.offset === undefined && request.bank === undefined) {
      const { address, romOffset } = locateOn(timeline, request.address ?? debug.cpu().pc);
      return {
        address,
        romOffset: romOffset ?? debug.code.romOffsetOf(address),
        isBankGiven: romOffset !== undefined,
      };
    }
    const { offset, address } = new RomPlaces(await WorkingCopy.open(timeline)).require(request);
    return { address, romOffset: offset, isBankGiven: true };
  }

  static async open(context: DebugContext): Promise<NamedProgram> {
    const { program, framesLeft } = await programOf(context);
    const decoder = await loadDecoder(context.debug.code.instrumentation.instructionSet);
    const note = `There was no time to replay ${framesLeft} frames of play, so some code that ran may be shown as not run. Call again to go on.`;
    return new NamedProgram(program, context.debug.code, decoder, framesLeft > 0 ? [note] : []);
  }

  private constructor(
    readonly program: Program,
    readonly code: Code,
    private readonly decoder: Decoder,
    readonly notes: string[],
  ) {
    this.routines = new Routines(program);
  }

  /** Whether an address alone can mean several places in the file. */
  get hasBanks(): boolean {
    return this.program.hasSwitchedBanks;
  }

  locate({ address, romOffset }: AskedPlace): Place {
    if (address !== undefined) return { address, romOffset: romOffset ?? this.program.offsetOf(address) };
    const seenAt = this.program.addressOf(romOffset as number);
    if (seenAt !== undefined) return { address: seenAt, romOffset };
    throw new CallError(
      `The CPU is not known to see offset ${formatAddress(romOffset as number)} at any address, so no code names it.`,
    );
  }

  /** Returns the entry of the routine that a place is in. */
  entryAt(asked: AskedPlace): number {
    const { address, romOffset } = this.locate(asked);
    const start = romOffset === undefined ? undefined : this.routines.instructionAround(romOffset);
    if (start !== undefined) return this.routines.entryOf(start);
    const why =
      romOffset === undefined
        ? "is not in the ROM, nor in a copy of it that has run"
        : this.program.kindAt(romOffset) === "data"
          ? "is data"
          : "has not run, and no known code leads there";
    throw new CallError(
      `${formatAddress(address)} ${why}, so it is in no routine. Op "at" lists any bytes as code, and op "xrefs" finds what names them.`,
      404,
    );
  }

  placeOf(romOffset: number): Place & { romOffset: number } {
    return { address: this.program.addressOf(romOffset) as number, romOffset };
  }

  hasRun(offset: number): boolean {
    return this.program.kindAt(offset) === "ran";
  }

  describe({ address, romOffset }: Place) {
    return this.code.place({ pc: address, romOffset });
  }

  /** The name of a symbol that starts there, or else of the vectors that lead there. */
  nameOf({ address, romOffset }: Place): string | undefined {
    const entries = romOffset === undefined ? [] : this.program.entryNames(romOffset);
    const shown = entries.length > 3 ? [...entries.slice(0, 2), "..."] : entries;
    return this.code.symbols.nameAt(address, romOffset) ?? (shown.join("/") || undefined);
  }

  /** An address in a bank that is not known gets no name, since the name would be that of the bank mapped now. */
  decode(offset: number): Decoded {
    const line = this.program.instructionAt(offset) as Decoded;
    const references = this.program.referencesFrom(offset);
    const nameOf = (address: number, isRead?: boolean) => {
      const named = references.find(({ to }) => to.address === address);
      if (!named) return this.code.addressMap.isRom(address) ? undefined : this.code.nameAt(address, isRead);
      const banks = references.filter(({ to }) => to.address === address).map(({ to }) => to.romOffset);
      if (named.isBankUnknown || new Set(banks).size > 1) return undefined;
      return this.code.nameAt(address, isRead, named.to.romOffset);
    };
    return { ...line, text: this.decoder(line.bytes, line.pc, line.mode, nameOf).text };
  }
}
