/** Lists the last instructions before a crash, with the game's own symbols. */

import type { ReportedFinding } from "../../base/protocol/exploration.ts";
import { instrumentationOf } from "../../engine/emulator/instrumented-core.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import { Code, formatRegisters } from "../debugger/code.ts";
import type { ExecutedInstruction } from "./coverage-tracer.ts";

export async function nameInstructions(
  timeline: Timeline,
  instructions: ExecutedInstruction[],
): Promise<Pick<ReportedFinding, "lastInstructions" | "registers">> {
  const last = instructions.at(-1);
  if (!last) return {};
  const instrumentation = await instrumentationOf(timeline.emulator.platform);
  const decoder = await loadDecoder(instrumentation.instructionSet);
  const code = new Code(timeline, instrumentation, decoder);
  const lastInstructions = instructions.map((ran) => {
    const nameOf = (address: number) =>
      timeline.symbols.nameAt(address, ran.romOffsets.get(address)) ?? instrumentation.portNames?.[address];
    const instruction =
      ran.bytes.length > 0 ? decoder(ran.bytes, ran.pc, ran.mode, nameOf).text : "(not readable)";
    return { ...code.place(ran), instruction };
  });
  return { lastInstructions, registers: formatRegisters(last.registers) };
}
