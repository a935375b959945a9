import type { Stopped } from "../../../cores/instrumentation/description.ts";
import type { KnownRoutine } from "../../../engine/symbols/source-map.ts";
import { type Code, readRegisters } from "../code.ts";
import type { Debugger } from "../debugger.ts";
import { openCc65Frames } from "../frames/cc65/reader.ts";
import { readCc65Registers } from "../frames/cc65/registers.ts";
import type { FrameReader, Registers } from "../frames/frame-reader.ts";
import { openDwarfReader } from "../frames/gcc/reader.ts";
import { openSdccFrames } from "../frames/sdcc/reader.ts";

const readers = new WeakMap<Code, Map<KnownRoutine, FrameReader<unknown> | undefined>>();

function openReader(routine: KnownRoutine, code: Code): FrameReader<unknown> | undefined {
  switch (routine.compiler) {
    case "dwarf":
      return openDwarfReader(routine, code);
    case "cc65":
      return openCc65Frames(routine, code);
    case "sdcc":
      return openSdccFrames(routine, code);
    default:
      return undefined;
  }
}

export function readerOf(routine: KnownRoutine, code: Code): FrameReader<unknown> | undefined {
  const known = readers.get(code) ?? new Map<KnownRoutine, FrameReader<unknown> | undefined>();
  readers.set(code, known);
  if (!known.has(routine)) known.set(routine, openReader(routine, code));
  return known.get(routine);
}

export function frameRegisters({ code, timeline }: Debugger, cpu: Stopped): Registers {
  const inMemory = readCc65Registers(code, () => timeline.emulator.debug.quickBus);
  return { ...readRegisters(code.instrumentation, cpu), ...inMemory };
}
