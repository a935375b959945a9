/**
 * Gives edits of code to the running game. Its CPU may stand inside that code, or have a return address there on its
 * stack, and must not go on in the middle of a new instruction or in space that has been freed.
 */

import { AddressFilter } from "../../cores/instrumentation/address-filter.ts";
import type { Stopped } from "../../cores/instrumentation/description.ts";
import type { InsideChange } from "../../engine/journal/journal.ts";
import { type RomEdit, withChange } from "../../engine/journal/mods.ts";
import type { HookSite } from "../../engine/storage/records.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { InstructionSet } from "../../formats/instructions/instruction.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import { readRegisters, romOffsetOf } from "../debugger/code.ts";
import { Debugger } from "../debugger/debugger.ts";
import { overlaps } from "./claims.ts";

export type Stretch = Extent & { address: number };

export interface Hazard {
  /** The code that is replaced. Whatever enters it at its start is safe. */
  site: Stretch;
  /** Where the CPU must not go on from. */
  zone: Stretch[];
  /** The addresses in the zone that have a counterpart after the edit. */
  moves: HookSite["moves"];
  /** The space of a hook that is being removed, and the addresses there that calls return to. */
  vacated?: Stretch;
  lostReturns?: number[];
}

/** An interrupt returns within this many frames. */
const TRIAL_FRAMES = 2;
const STACK_BYTES = 256;
/** Every mirror of a byte of ROM has the same low bits. */
const LOW_BITS = 0x3ff;
/** The ARM has already fetched the instructions that start this few bytes ahead. */
const PREFETCHED = 8;

/** How return addresses are stored: their size, and what a call and an interrupt add to them. */
function returnsOf(set: InstructionSet): { size: number; call: number[]; interrupt: number } {
  if (set === "arm") return { size: 4, call: [0, 1], interrupt: 4 };
  if (set === "68000") return { size: 4, call: [0], interrupt: 0 };
  return { size: 2, call: [set === "z80" || set === "sm83" ? 0 : -1], interrupt: 0 };
}

/** A register or a place on the stack, and the change that would put another value there. */
interface Slot {
  value: number;
  holding(value: number): InsideChange;
}

interface Trial {
  pc: Slot & { romOffset: number | undefined };
  returns: Slot[];
  /** Where the CPU went on inside a zone. */
  resumed: Map<Hazard, number>;
}

function slotsOf(debug: Debugger, cpu: Stopped): Pick<Trial, "pc" | "returns"> {
  const { instrumentation } = debug.code;
  const { quickBus: bus } = debug.timeline.emulator.debug;
  const { size } = returnsOf(instrumentation.instructionSet);
  const { sp = 0, lr } = readRegisters(instrumentation, cpu);
  const register = (name: string, value: number): Slot => ({
    value,
    holding: (next) => ({ kind: "inside", instruction: 0, registers: { [name]: next } }),
  });
  const returns = lr === undefined ? [] : [register("lr", lr)];
  const shifts = Array.from({ length: size }, (_, at) => 8 * (bus.endian === "big" ? size - 1 - at : at));
  const top = sp % 2 ** bus.addressBits;
  // The 6502's stack ends with its page.
  const isPaged = ["6502", "65c02", "huc6280"].includes(instrumentation.instructionSet);
  const end = isPaged ? (top | 0xff) + 1 : top + STACK_BYTES;
  for (let at = top; at + size <= end && bus.find(at + size - 1); at += size / 2) {
    const found = bus.find(at);
    if (!found) continue;
    const place = { region: found.region.name, offset: found.offset };
    returns.push({
      value: shifts.reduce((sum, shift, byte) => sum + bus.readByte(at + byte) * 2 ** shift, 0),
      holding: (next) => ({
        kind: "inside",
        instruction: 0,
        poke: { ...place, bytes: Uint8Array.from(shifts, (shift) => next >>> shift) },
      }),
    });
  }
  return { pc: { ...register("pc", cpu.pc), romOffset: romOffsetOf(bus, cpu.pc) }, returns };
}

/** Runs the next frames without recording them. Returns undefined if the CPU runs nothing in them. */
async function tryOut(debug: Debugger, hazards: Hazard[], prepare: () => void): Promise<Trial | undefined> {
  const { emulator } = debug.timeline;
  const open = new Set(hazards);
  const resumed = new Map<Hazard, number>();
  let slots: Pick<Trial, "pc" | "returns"> | undefined;
  const look = (cpu: Stopped) => {
    slots ??= slotsOf(debug, cpu);
  };
  const stretches = hazards.flatMap(({ site, zone }) => [site, ...zone]);
  const watcher = {
    pcs: AddressFilter.of(
      stretches.map(({ address, length }) => ({ interval: [address, address + length], mask: LOW_BITS })),
    ),
    callbacks: () => [{ instruction: 0, run: look }],
    instruction({ pc }: Stopped) {
      const offset = romOffsetOf(emulator.debug.quickBus, pc) ?? -1;
      for (const hazard of open) {
        const part = hazard.zone.find((stretch) => overlaps(stretch, { offset, length: 1 }));
        if (part) resumed.set(hazard, part.address + offset - part.offset);
        if (part || offset === hazard.site.offset) open.delete(hazard);
      }
    },
  };
  await debug.dryRun(prepare, watcher, TRIAL_FRAMES, () => open.size === 0);
  return slots && { ...slots, resumed };
}

/** The changes that send the CPU, now or when it returns, to the counterpart of an address. */
function redirections(set: InstructionSet, { pc, returns, resumed }: Trial, hazard: Hazard): InsideChange[] {
  const { size, call, interrupt } = returnsOf(set);
  const wrap = 2 ** (8 * size);
  const ahead = hazard.site.offset - (pc.romOffset ?? Number.NaN);
  const refetch = set === "arm" && ahead >= 0 && ahead < PREFETCHED ? [pc.holding(pc.value)] : [];
  return refetch.concat(
    hazard.moves.flatMap(({ from, to, isReturn }) => {
      const isDue = resumed.get(hazard) === from;
      const isHere =
        hazard.zone.some(({ offset, address }) => pc.romOffset === offset + from - address) && isDue;
      if (isHere) return [pc.holding(to)];
      // An interrupt returns to the bank that it came from, and so do the 65816's short calls.
      if (Math.floor(from / wrap) !== Math.floor(to / wrap)) return [];
      const biases = new Set([...(isReturn ? call : []), ...(isDue ? [interrupt] : [])]);
      return [...biases].flatMap((bias) =>
        returns
          .filter(({ value }) => value === (from + bias) % wrap)
          .map((slot) => slot.holding((to + bias) % wrap)),
      );
    }),
  );
}

/** Whether the stack seems to hold the address of a call that is still running. */
function awaitsReturn(set: InstructionSet, { returns }: Trial, { lostReturns = [], moves }: Hazard): boolean {
  const { size, call } = returnsOf(set);
  const wrap = 2 ** (8 * size);
  const unmoved = moves.filter(
    ({ from, to, isReturn }) => isReturn && Math.floor(from / wrap) !== Math.floor(to / wrap),
  );
  const awaited = [...lostReturns, ...unmoved.map(({ from }) => from)];
  return awaited.some((address) =>
    returns.some(({ value }) => call.some((bias) => value === (address + bias) % wrap)),
  );
}

/** Returns the changes that make the edits safe, or the hazards that no change can make safe. */
export async function clearWay(
  timeline: Timeline,
  edits: RomEdit[],
  hazards: Hazard[],
): Promise<{ changes: InsideChange[]; blocking: { hazard: Hazard; address: number | undefined }[] }> {
  const debug = await Debugger.open(timeline);
  const { emulator } = timeline;
  const set = debug.code.instrumentation.instructionSet;
  const before = await tryOut(debug, hazards, () => {});
  if (!before) return { changes: [], blocking: [] };
  const redirected = hazards.filter((hazard) => redirections(set, before, hazard).length > 0);
  const changes = redirected.flatMap((hazard) => redirections(set, before, hazard));
  const withChanges = () => {
    emulator.modify(withChange(emulator.mods, { kind: "rom", edits }));
    for (const change of changes) emulator.debug.writeInside(change);
  };
  const after = redirected.length > 0 ? await tryOut(debug, redirected, withChanges) : undefined;
  const blocking = hazards
    .filter((hazard) => {
      const trial = redirected.includes(hazard) ? after : before;
      return !trial || trial.resumed.has(hazard) || awaitsReturn(set, trial, hazard);
    })
    .map((hazard) => ({ hazard, address: before.resumed.get(hazard) }));
  return { changes: blocking.length > 0 ? [] : changes, blocking };
}
