import type { Bus } from "../../base/memory/bus.ts";
import type { Region } from "../../base/memory/map.ts";
import type { Cell, Condition, Effect, Write } from "../../formats/cheats/effect.ts";
import type { Poke } from "../journal/journal.ts";

export interface Byte {
  region: Region;
  offset: number;
}

/** Returns a cell's bytes, least significant first, or undefined if one is unmapped, as cartridge RAM can be. */
export function bytesOf(
  bus: Bus,
  { address, region: name, size, endian = bus.endian }: Cell,
): Byte[] | undefined {
  const named = name === undefined ? undefined : bus.regions.find((region) => region.name === name);
  const bytes: Byte[] = [];
  for (let at = address; at < address + size; at++) {
    const found = name === undefined ? bus.find(at) : named && { region: named, offset: at };
    if (!found || found.offset < 0 || found.offset >= found.region.bytes.length) return undefined;
    bytes.push(found);
  }
  return endian === "big" ? bytes.reverse() : bytes;
}

const indexOf = ({ region, offset }: Byte) => (region.wordSwapped ? offset ^ 1 : offset);

function numberIn(bytes: Byte[]): number {
  return bytes.reduceRight((sum, byte) => sum * 256 + (byte.region.bytes[indexOf(byte)] as number), 0);
}

export function readCell(bus: Bus, cell: Cell): number | undefined {
  const bytes = bytesOf(bus, cell);
  return bytes && numberIn(bytes);
}

/** Whether a plain store changes the byte. A core's registers are copies, or work only when written through the bus. */
export const isWritable = ({ region }: Byte): boolean => region.kind === "ram" || region.kind === "video";

/** Returns the cells that a write reaches now, in order. */
export function cellsOf(bus: Bus, { address, region, size, endian, pointerOffset, repeat }: Write): Cell[] {
  const base = pointerOffset === undefined ? address : readCell(bus, { address, size: 4 });
  if (base === undefined) return [];
  return Array.from({ length: repeat?.count ?? 1 }, (_, step) => {
    return { address: base + (pointerOffset ?? 0) + step * (repeat?.addressStep ?? 0), region, size, endian };
  });
}

interface Machine {
  readonly bus: Bus;
  poke(poke: Poke): void;
}

/** Writes so that the hardware acts on it. Neighbouring bytes are written together, as a 16-bit register needs. */
function act(machine: Machine, bytes: Byte[], value: number): void {
  const inOrder = bytes
    .map((byte, place) => ({ ...byte, value: value >>> (8 * place) }))
    .sort((a, b) => a.offset - b.offset);
  const isOneRun = inOrder.every(
    ({ region, offset }, at) => region === inOrder[0]?.region && offset === inOrder[0].offset + at,
  );
  for (const run of isOneRun ? [inOrder] : inOrder.map((byte) => [byte])) {
    const { region, offset } = run[0] as Byte;
    machine.poke({
      region: region.name,
      offset,
      bytes: Uint8Array.from(run, (byte) => byte.value),
      acts: true,
    });
  }
}

function write(machine: Machine, effect: Write): void {
  const { bus } = machine;
  const { operation = "set", mask = -1, repeat } = effect;
  for (const [step, cell] of cellsOf(bus, effect).entries()) {
    const bytes = bytesOf(bus, cell);
    if (!bytes?.every((byte) => isWritable(byte) || (effect.acts && byte.region.kind !== "rom"))) continue;
    const [old, value] = [numberIn(bytes), effect.value + step * (repeat?.valueStep ?? 0)];
    const result = { set: value, add: old + value, or: old | value, and: old & value }[operation];
    const merged = (old & ~mask) | (result & mask);
    if (effect.acts) act(machine, bytes, merged);
    else
      for (const [place, byte] of bytes.entries()) byte.region.bytes[indexOf(byte)] = merged >>> (8 * place);
  }
}

function holds(bus: Bus, pad: number, condition: Condition): boolean {
  if (condition.kind === "never") return false;
  if (condition.kind === "pad") return ((pad & condition.among) === condition.down) !== !!condition.negated;
  const { test, value, size } = condition;
  const found = readCell(bus, condition);
  if (found === undefined) return false;
  const signed = (number: number) => (number << (32 - 8 * size)) >> (32 - 8 * size);
  return {
    eq: found === value,
    ne: found !== value,
    lt: found < value,
    gt: found > value,
    le: found <= value,
    ge: found >= value,
    slt: signed(found) < signed(value),
    sgt: signed(found) > signed(value),
    any: (found & value) !== 0,
  }[test];
}

/** `pad` is what is held on port 0. */
export function runEffects(machine: Machine, pad: number, effects: readonly Effect[]): void {
  for (let at = 0; at < effects.length; at++) {
    const effect = effects[at] as Effect;
    if (effect.kind === "write") write(machine, effect);
    else if (!holds(machine.bus, pad, effect)) at += effect.skip;
  }
}
