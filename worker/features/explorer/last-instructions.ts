/** How a crash came about, in the game's own names. */

import { formatAddress } from "../../base/hex.ts";
import { instrumentationOf } from "../../engine/emulator/instrumented-core.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import { Code } from "../debugger/code.ts";
import type { Ran } from "./code-watch.ts";
import type { ReportedFinding } from "./report.ts";

export async function nameInstructions(
  timeline: Timeline,
  instructions: Ran[],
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
  const registers = Object.entries(last.registers).map(([name, value]) => [
    name,
    name === "pc" || name === "sp" ? formatAddress(value) : value,
  ]);
  return { lastInstructions, registers: Object.fromEntries(registers) };
}
