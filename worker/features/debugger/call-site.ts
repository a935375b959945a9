/** Finds the call instruction that a return address follows, in whichever bank that is. */
import { BANKED_CALL, BANKED_CALL_DATA } from "../../formats/debug-info/sdcc/routine.ts";
import { type Decoded, LONGEST_INSTRUCTION } from "../../formats/instructions/instruction.ts";
import type { CodePlace } from "./code.ts";
import type { Debugger } from "./debugger.ts";
import { kindAt } from "./known-modes.ts";

/** The ARM also calls with `mov lr, pc` and a jump, and the first half of a Thumb call does not jump itself. */
const ARM_CALL = /^(bl|bx|ldr\w* pc,|mov\w* pc,)/;

/** Lists each place in the ROM or in RAM that an address can stand for. */
function placesAt({ code }: Debugger, pc: number): CodePlace[] {
  const offsets = code.addressMap.switchedOffsets?.(pc) ?? [code.romOffsetOf(pc)];
  return offsets.map((romOffset) => ({ pc, romOffset }));
}

function callsEndingAt({ code, timeline }: Debugger, end: CodePlace): Decoded[] {
  const calls: Decoded[] = [];
  for (let length = Math.min(LONGEST_INSTRUCTION, end.romOffset ?? end.pc); length > 0; length--) {
    const pc = end.pc - length;
    const romOffset = end.romOffset === undefined ? undefined : end.romOffset - length;
    const line = code.decodeStored(pc, romOffset, {
      thumb: kindAt(timeline.symbols, { pc, romOffset }) === "thumb",
    });
    const isArm = code.instrumentation.instructionSet === "arm";
    if (line.length === length && (isArm ? ARM_CALL.test(line.text) : line.flow === "call")) calls.push(line);
  }
  return calls;
}

/** Says whether a call ends at an address, in the bank that is mapped now. */
export function followsCall(debug: Debugger, pc: number): boolean {
  return callsEndingAt(debug, { pc, romOffset: debug.code.romOffsetOf(pc) }).length > 0;
}

/** Returns undefined if no call ends there, or if calls in several banks could be the one. */
export function callSiteOf(debug: Debugger, returnAddress: number, callee: number): Decoded | undefined {
  const { source } = debug.timeline.symbols;
  const inBanks = placesAt(debug, returnAddress).map((place) => callsEndingAt(debug, place));
  const direct = inBanks.flat().filter(({ target }) => target === callee);
  // A call can also go through a pointer, a trampoline or a routine that ends with a jump.
  const indirect = inBanks.flatMap(
    (calls) => calls.find(({ pc, romOffset }) => source.lineAt(pc, romOffset)) ?? [],
  );
  const found = direct.length > 0 ? direct : indirect;
  return found.length === 1 ? found[0] : undefined;
}

/** cc65's library has no source lines and switches no banks, so the code that called it is still mapped. */
export function libraryCallAt(
  debug: Debugger,
  returnAddress: number,
  running: CodePlace,
): Decoded | undefined {
  const { source } = debug.timeline.symbols;
  if (source.lineAt(running.pc, running.romOffset)) return undefined;
  const end = { pc: returnAddress, romOffset: debug.code.romOffsetOf(returnAddress) };
  return callsEndingAt(debug, end).find(({ text }) => text.startsWith("jsr"));
}

/**
 * SDCC's library has no source lines, and is in a fixed bank. `bank` is given for the caller of one of its trampolines,
 * of which the oldest skips four bytes of data after the call.
 */
export function sdccCallAt(
  debug: Debugger,
  returnAddress: number,
  bank: number | undefined,
): Decoded | undefined {
  const { code, timeline } = debug;
  if (!timeline.symbols.source.routines.some(({ compiler }) => compiler === "sdcc")) return undefined;
  const callBefore = (pc: number) => {
    const romOffset = code.addressMap.offsetOf(pc) ?? code.addressMap.offsetOf(pc, bank);
    return romOffset === undefined ? undefined : callsEndingAt(debug, { pc, romOffset })[0];
  };
  const withData = bank === undefined ? undefined : callBefore(returnAddress - BANKED_CALL_DATA);
  return withData?.target !== undefined && code.nameAt(withData.target) === BANKED_CALL
    ? withData
    : callBefore(returnAddress);
}

/** Returns the instruction that an interrupt will return to, unless several banks have code there. */
export function resumedAt(debug: Debugger, pc: number): Decoded | undefined {
  const { code, timeline } = debug;
  const places = placesAt(debug, pc);
  const known = places.filter(({ romOffset }) => timeline.symbols.source.lineAt(pc, romOffset));
  const [place, ...others] = known.length > 0 ? known : places;
  return place && others.length === 0 ? code.decodeStored(pc, place.romOffset) : undefined;
}
