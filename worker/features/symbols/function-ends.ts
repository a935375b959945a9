/** A file that lists only global names would give a static function the name of the one before it. */

import type { PlatformCartridge } from "../../engine/symbols/cartridge.ts";
import { loadDecoder } from "../../formats/instructions/decoders.ts";
import { type Decoder, LONGEST_INSTRUCTION } from "../../formats/instructions/instruction.ts";
import type { Label } from "../../formats/symbols/symbol-file.ts";

const FROM_C = /^_[^_]/;
/** cc65 runs a 65816 with registers of 8 bits. */
const SHORT_REGISTERS = { shortA: true, shortIndex: true };

/** How many of the bytes of `code` its first instruction leads to, without counting what it calls. */
function reachOf(code: Uint8Array, address: number, decode: Decoder): number {
  const starts = new Set([0]);
  let end = 1;
  for (const at of starts) {
    const bytes = code.subarray(at, at + LONGEST_INSTRUCTION);
    const { length, flow, target, text } = decode(bytes, address + at, SHORT_REGISTERS);
    if (flow === "invalid") continue;
    end = Math.max(end, at + length);
    const isConditionalReturn = flow === "return" && /^ret \w/.test(text);
    const goesOn = isConditionalReturn || !["jump", "return", "halt"].includes(flow);
    const next = [goesOn ? at + length : -1, target === undefined || flow === "call" ? -1 : target - address];
    for (const offset of next) if (offset >= 0 && offset < code.length) starts.add(offset);
  }
  return Math.min(end, code.length);
}

/** Those of `addresses` that an instruction of three bytes calls or jumps to. */
function calledAmong(addresses: Set<number>, rom: Uint8Array, decode: Decoder): Set<number> {
  const called = new Set<number>();
  for (let at = 0; at + 2 < rom.length; at++) {
    const address = (rom[at + 1] as number) | ((rom[at + 2] as number) << 8);
    if (!addresses.has(address) || called.has(address)) continue;
    const { length, target } = decode(rom.subarray(at, at + LONGEST_INSTRUCTION), 0, SHORT_REGISTERS);
    if (length >= 3 && target !== undefined && (target & 0xffff) === address) called.add(address);
  }
  return called;
}

/** Ends each function from C where its own code ends. What nothing calls may be a table, and names one byte. */
export async function endFunctions(labels: Label[], { platform, rom }: PlatformCartridge): Promise<void> {
  const inRom = labels.filter(
    (label): label is Label & { romOffset: number } => label.romOffset !== undefined,
  );
  const isUnbounded = ({ name, kind }: Label) => kind === undefined && FROM_C.test(name);
  const instructionSet =
    inRom.some(isUnbounded) && (await platform.cpus[0].instrumentation?.())?.instrumentation.instructionSet;
  if (!instructionSet) return;
  const decode = await loadDecoder(instructionSet);
  const addresses = new Set(inRom.filter(isUnbounded).map(({ address }) => address & 0xffff));
  const called = calledAmong(addresses, rom, decode);
  inRom.sort((a, b) => b.romOffset - a.romOffset);
  let [start, next] = [rom.length, rom.length];
  for (const label of inRom) {
    if (label.romOffset < start) [start, next] = [label.romOffset, start];
    const code = rom.subarray(start, Math.min(next, start + (label.size ?? 0)));
    if (isUnbounded(label) && code.length > 0)
      label.size = called.has(label.address & 0xffff) ? reachOf(code, label.address, decode) : 1;
  }
}
