/** What each platform says about the mistakes that leave its screen blank. */
import type { Bus } from "../../base/memory/bus.ts";

import type { Decoded } from "../../formats/instructions/instruction.ts";

/** `docs/reference/debugger.md` explains each cause. */
export type CauseName =
  | "damagedRom"
  | "crashed"
  | "restarting"
  | "badStack"
  | "interruptStorm"
  | "cpuStuck"
  | "interruptsOff"
  | "neverReady"
  | "memoryMap"
  | "renderingOff"
  | "layersOff"
  | "videoSetup"
  | "fadedOut"
  | "emptyPalette"
  | "noTiles"
  | "emptyMap"
  | "scrolledAway"
  | "nothingDrawn"
  | "unknown";

export interface Cause {
  cause: CauseName;
  /** The observations that point to this cause. */
  seen: string;
  fix: string;
}

/** An entry is false if its cause does not apply. */
export type PossibleCauses = (Cause | false)[];

/** A machine after its CPU has been watched for some frames. */
export interface Evidence extends Activity {
  bus: Bus;
  byte(region: string, offset: number): number;
  /** Reads a little-endian word of a region. */
  word(region: string, offset: number): number;
}

export interface BlackScreen {
  /** Checks for register settings that hide the picture, whatever video memory holds. */
  settings(evidence: Evidence): PossibleCauses;
  /** Checks for missing graphics. It runs if `settings` finds nothing, before the generic checks of the scene. */
  contents?(evidence: Evidence): PossibleCauses;
  /** Checks for a wait that can never end. It runs when the CPU is halted or in a short loop. */
  waits?(evidence: Evidence): PossibleCauses;
  /** Checks for a crash that only this console's exceptions reveal. It always runs. */
  crash?(evidence: Evidence): Cause | false;
  /** Looks for the cause of a crash. It runs when the CPU has crashed, keeps restarting or is stuck. */
  crashCauses?(evidence: Evidence): PossibleCauses;
  /** Matches the instructions that use the stack, on a CPU whose calls need none and so leave its stack pointer free. */
  stackUse?: RegExp;
  /** Where the CPU starts after a reset. */
  entry?(bus: Bus): number | undefined;
  /** The handlers of an interrupt that fires again until it is acknowledged, and advice on acknowledging it. */
  interrupt?: { handlers(bus: Bus): (number | undefined)[]; fix: string };
  /** Advice for each thing that the generic checks of the scene can find missing. */
  fixes?: Record<"layers" | "palette" | "tiles" | "map", string>;
}

export function when(holds: boolean, cause: CauseName, seen: string, fix: string): Cause | false {
  return holds && { cause, seen, fix };
}

export function found(causes: PossibleCauses = []): Cause[] {
  return causes.filter((cause) => cause !== false);
}

export function isUniform(values: ArrayLike<number>): boolean {
  for (let at = 1; at < values.length; at++) if (values[at] !== values[0]) return false;
  return true;
}

/** Reads a little-endian word, or returns undefined if the core hides it. */
export function vectorAt(bus: Bus, address: number): number | undefined {
  if (!bus.find(address) || !bus.find(address + 1)) return undefined;
  return bus.readByte(address) | (bus.readByte(address + 1) << 8);
}

/** The 6502's vectors, and the I flag of its status register. */
export const [RESET_VECTOR, IRQ_VECTOR, IRQ_MASKED] = [0xfffc, 0xfffe, 0x04];

export interface Visit {
  instruction: Decoded;
  count: number;
  /** How often it ran straight after a return instruction. */
  afterReturn: number;
  /** The registers when it first ran. */
  registers: Record<string, number>;
}

export interface Activity {
  /** The instructions that ran, by address, in order of first execution. */
  visits: Map<number, Visit>;
  count: number;
  /** The registers just before the last instruction that ran for the first time. It is empty if none ran. */
  registers: Record<string, number>;
  /** The addresses of the hardware registers that were read. */
  reads: Set<number>;
  /** The values written to each hardware register, by address. */
  writes: Map<number, Set<number>>;
}
