/** The variables that an original and its port should agree on. */
import { hex } from "@scure/base";
import { CallError } from "../../../base/errors.ts";
import { parseNumber } from "../../../base/expressions/address.ts";
import { formatAddress } from "../../../base/hex.ts";
import type { Bus } from "../../../base/memory/bus.ts";
import { type MemoryReader, readValue, VALUE_TYPES } from "../../../base/memory/reader.ts";
import type { TickRecord, TickTraceHeader } from "../../../base/protocol/tick-trace.ts";
import { addressOn } from "../../../engine/timeline/scope.ts";
import type { Timeline } from "../../../engine/timeline/timeline.ts";
import type { PortArguments } from "./arguments.ts";

const MAX_VALUES = 1 << 16;

/** One number, and where each machine keeps it. */
export interface Field {
  /** The index of its entry in the caller's list. */
  index: number;
  /** Its index within that entry, if the entry is an array. */
  element: number | undefined;
  mame: number;
  port: number;
  size: number;
  /** The byte order in the port. */
  endian: MemoryReader["endian"];
}

export interface Difference {
  field: Field;
  mame: number;
  /** This is NaN if the port has switched that memory off the bus. */
  port: number;
}

export function resolveFields(
  timeline: Timeline,
  header: TickTraceHeader,
  given: PortArguments["fields"],
): Field[] {
  if (given.reduce((sum, { count = 1 }) => sum + count, 0) > MAX_VALUES)
    throw new CallError(`"fields" can hold ${MAX_VALUES} values in all. Lower a "count".`);
  const { bus } = timeline.emulator;
  return given.flatMap(({ count = 1, endian = bus.endian, ...entry }, index) => {
    const symbol = typeof entry.port === "string" ? timeline.symbols.get(entry.port) : undefined;
    // A port may reserve more room for a variable than the original has.
    const type = symbol?.isTypeAssumed ? undefined : symbol?.type;
    const size = entry.size ?? VALUE_TYPES[type ?? ""]?.size ?? 1;
    const mame = typeof entry.mame === "number" ? entry.mame : parseNumber(entry.mame);
    if (mame === undefined)
      throw new CallError(
        `"fields.${index}.mame" must be a number, such as "0xF00010": a trace has no names.`,
      );
    const end = header.address + header.length;
    if (mame < header.address || mame + size * count > end) {
      throw new CallError(
        `"fields.${index}.mame" is ${size * count} bytes at ${formatAddress(mame)}, but the trace holds ${formatAddress(header.address)} to ${formatAddress(end - 1)}. Correct it, or record more with "addr" and "len".`,
      );
    }
    const port = addressOn(timeline, entry.port);
    bus.spansAt(port, size * count);
    return Array.from({ length: count }, (_, at) => ({
      index,
      element: count > 1 ? at : undefined,
      mame: mame + at * size,
      port: port + at * size,
      size,
      endian,
    }));
  });
}

export function memoryAt({ address, endian }: TickTraceHeader, tick: TickRecord): MemoryReader {
  const bytes = hex.decode(tick.hex);
  return { endian, readByte: (at) => bytes[at - address] as number };
}

/** It runs inside a frame, so it must not throw. */
export function differencesOf(fields: Field[], original: MemoryReader, bus: Bus): Difference[] {
  const readByte = (address: number) => (bus.find(address) ? bus.readByte(address) : Number.NaN);
  return fields.flatMap((field) => {
    const mame = readValue(original, field.mame, field.size, "unsigned");
    const port = readValue({ endian: field.endian, readByte }, field.port, field.size, "unsigned");
    return mame === port ? [] : { field, mame, port };
  });
}

/** The port's bytes from the first that is wrong to the last. */
export function wrongBytes({ field, mame, port }: Difference): { address: number; length: number } {
  const byteOf = (value: number, at: number) =>
    Math.floor(value / 256 ** (field.endian === "big" ? field.size - 1 - at : at)) % 256;
  const isWrong = Array.from({ length: field.size }, (_, at) => byteOf(mame, at) !== byteOf(port, at));
  const first = isWrong.indexOf(true);
  return { address: field.port + first, length: isWrong.lastIndexOf(true) - first + 1 };
}
