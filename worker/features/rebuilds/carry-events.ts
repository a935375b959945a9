/** Rewrites a journal's writes for a new build, so that each reaches the variable that it was made to. */

import { asUnsigned } from "../../base/expressions/typed-value.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { Emulator } from "../../engine/emulator/emulator.ts";
import type { JournalEvent, Poke } from "../../engine/journal/journal.ts";
import { mirrorsOn } from "../../engine/symbols/mirrors.ts";
import type { Cheat } from "../../formats/cheats/effect.ts";
import type { SymbolFile } from "../../formats/symbols/symbol-file.ts";
import { type Move, MovedVariables } from "./moved-variables.ts";

/** The symbol files of the old build and of the new. */
export interface BuildSymbols {
  from: SymbolFile[];
  to: SymbolFile[];
}

/** What takes the place of one event. The texts are parts of notes. */
export interface CarriedEvent {
  events: JournalEvent[];
  /** The variables that it followed to another address. */
  moved: string[];
  /** Each names what was left out, and says why. */
  leftOut: string[];
  /** The places that it still writes to, though no symbol tells what they hold. */
  unnamed: string[];
}

type Findings = Record<"moved" | "leftOut" | "unnamed", Set<string>>;

class Carrier {
  constructor(
    private readonly bus: Bus,
    private readonly variables: MovedVariables,
  ) {}

  carry(event: JournalEvent): CarriedEvent {
    const found: Findings = { moved: new Set(), leftOut: new Set(), unnamed: new Set() };
    const events = this.#eventsFor(event, found);
    return { events, moved: [...found.moved], leftOut: [...found.leftOut], unnamed: [...found.unnamed] };
  }

  #eventsFor(event: JournalEvent, found: Findings): JournalEvent[] {
    if (event.kind === "poke") return this.#pokes(event, false, found).map((poke) => ({ ...event, ...poke }));
    if (event.kind === "cheats")
      return [{ ...event, set: event.set.map((cheat) => this.#cheat(cheat, found)) }];
    if (event.kind !== "inside") return [event];
    const { registers, poke, ...moment } = event;
    const pokes = poke ? this.#pokes(poke, true, found).map((piece) => ({ ...moment, poke: piece })) : [];
    if (!registers) return pokes;
    if (!this.variables.hasAnyMoved) return [{ ...moment, registers }, ...pokes];
    for (const name of Object.keys(registers))
      found.leftOut.add(`the write to register ${name} (other code may run at that moment now)`);
    return pokes;
  }

  #ramAddress(name: string, offset: number): number | undefined {
    const region = this.bus.regions.find((one) => one.name === name);
    return region?.kind === "ram" ? this.bus.addressOf(region, offset) : undefined;
  }

  /** A write to several variables becomes several writes, since they may no longer be neighbours. */
  #pokes(poke: Poke, isInsideFrame: boolean, found: Findings): Poke[] {
    const pieces: { region: string; offset: number; bytes: number[] }[] = [];
    const put = (region: string, offset: number, byte: number) => {
      const last = pieces.at(-1);
      if (last?.region === region && last.offset + last.bytes.length === offset) last.bytes.push(byte);
      else pieces.push({ region, offset, bytes: [byte] });
    };
    let firstUnnamed: string | undefined;
    for (const [at, byte] of poke.bytes.entries()) {
      const address = this.#ramAddress(poke.region, poke.offset + at);
      const move = address === undefined ? undefined : this.variables.follow(address, at);
      if (!move) {
        firstUnnamed ??=
          address === undefined
            ? `${poke.region} ${formatAddress(poke.offset + at)}`
            : formatAddress(address);
        const lost = address === undefined ? undefined : this.#whyUnnamedIsLost(address, isInsideFrame);
        if (lost) found.leftOut.add(`the write to ${firstUnnamed} (${lost})`);
        else {
          found.unnamed.add(firstUnnamed);
          put(poke.region, poke.offset + at, byte);
        }
        continue;
      }
      const place = move.address === undefined ? undefined : this.bus.find(move.address);
      const value = move.pointer ? this.#pointerByte(poke.bytes, at, move.pointer) : byte;
      if (place?.region.kind === "ram" && value !== undefined) {
        if (place.region.name !== poke.region || place.offset !== poke.offset + at)
          found.moved.add(move.name.replace(/[.[].*/, ""));
        put(place.region.name, place.offset, value);
      } else if (move.lost || move.address !== undefined) {
        const why = value === undefined ? "what it pointed to cannot be found" : "it is no longer in RAM";
        found.leftOut.add(`the write to ${move.name} (${move.lost ?? why})`);
      }
    }
    const { acts } = poke;
    return pieces.map((piece) => ({ ...piece, bytes: Uint8Array.from(piece.bytes), ...(acts && { acts }) }));
  }

  #whyUnnamedIsLost(address: number, isInsideFrame: boolean): string | undefined {
    const name = this.variables.newNameAt(address);
    if (name !== undefined) return `${name} is there now`;
    return isInsideFrame && this.variables.hasAnyMoved
      ? "it has no name, and may be on the stack, which other code may use at that moment now"
      : undefined;
  }

  /** A pointer's value is an address of the old build too. */
  #pointerByte(bytes: Uint8Array, at: number, { offset, size }: NonNullable<Move["pointer"]>) {
    const start = at - offset;
    if (start < 0 || start + size > bytes.length) return this.variables.hasAnyMoved ? undefined : bytes[at];
    const held = Number(asUnsigned(bytes.subarray(start, start + size), this.bus));
    const address = held % 2 ** this.bus.addressBits;
    const target = this.variables.followPointer(address);
    const shift = 8 * (this.bus.endian === "little" ? offset : size - 1 - offset);
    return target === undefined ? undefined : ((held - address + target) >>> shift) & 0xff;
  }

  /** A cheat's code spells its address and identifies it, so one whose variable has moved is switched off. */
  #cheat(cheat: Cheat, found: Findings): Cheat {
    for (const cell of cheat.effects.filter((effect) => "address" in effect)) {
      const { region, address: offset } = cell;
      const place = region === undefined ? this.bus.find(offset) : undefined;
      const address = this.#ramAddress(region ?? place?.region.name ?? "", place?.offset ?? offset);
      for (let at = 0; address !== undefined && at < cell.size; at++) {
        const why = this.#whyCellIsLost(address + at, at);
        if (why === undefined) continue;
        found.leftOut.add(`the cheat ${cheat.code} (${why})`);
        return { ...cheat, enabled: false, rom: [], effects: [] };
      }
    }
    return cheat;
  }

  #whyCellIsLost(address: number, written: number): string | undefined {
    const move = this.variables.follow(address, written);
    if (!move) return this.#whyUnnamedIsLost(address, false);
    if (move.address === undefined) return move.lost && `it was on ${move.name}, and ${move.lost}`;
    const [before, after] = [address, move.address].map((one) => this.bus.find(one));
    const isSame = before?.region === after?.region && before?.offset === after?.offset;
    return isSame ? undefined : `${move.name} is now at ${formatAddress(move.address)}`;
  }
}

/** `emulator` runs the old build. */
export function carryEvents(
  emulator: Emulator,
  { from, to }: BuildSymbols,
  events: JournalEvent[],
): CarriedEvent[] {
  const carrier = new Carrier(emulator.bus, new MovedVariables(from, to, mirrorsOn(emulator)));
  return events.map((event) => carrier.carry(event));
}
