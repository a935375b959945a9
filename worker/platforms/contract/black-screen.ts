/** What each platform says about the mistakes that leave its screen blank. */
import type { Bus } from "../../base/memory/bus.ts";

import type { Decoded } from "../../formats/instructions/instruction.ts";

/** `docs/reference/debugger.md` says what each means. */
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
  /** The facts that point to it. */
  seen: string;
  fix: string;
}

/** Each is false where it does not hold. */
export type PossibleCauses = (Cause | false)[];

/** A machine after its CPU has been watched for some frames. */
export interface Evidence extends Activity {
  bus: Bus;
  /** Of a region. */
  byte(region: string, offset: number): number;
}

export interface BlackScreen {
  /** Registers that hide the picture, whatever video memory holds. */
  settings(evidence: Evidence): PossibleCauses;
  /** Why there is nothing to show. It is asked when `settings` finds nothing, before what the video chip's scene tells. */
  contents?(evidence: Evidence): PossibleCauses;
  /** Why the CPU waits in vain. It is asked when the CPU is halted or in a short loop. */
  waits?(evidence: Evidence): PossibleCauses;
  /** A crash that only this console's exceptions show. It is always asked. */
  crash?(evidence: Evidence): Cause | false;
  /** Why the CPU has lost its way. It is asked when the CPU has crashed, restarts or is stuck. */
  derailed?(evidence: Evidence): PossibleCauses;
  /** For a CPU whose calls need no stack, so that its stack pointer is free for other uses: the instructions that do. */
  stackUse?: RegExp;
  /** Where the CPU starts after a reset. */
  entry?(bus: Bus): number | undefined;
  /** For an interrupt that fires again until it is acknowledged. */
  interrupt?: { handlers(bus: Bus): (number | undefined)[]; fix: string };
  /** How to mend what the video chip's scene shows to be missing. */
  fixes?: Record<"layers" | "palette" | "tiles" | "map", string>;
}

export function when(holds: boolean, cause: CauseName, seen: string, fix: string): Cause | false {
  return holds && { cause, seen, fix };
}

export function found(findings: PossibleCauses = []): Cause[] {
  return findings.filter((finding) => finding !== false);
}

export function isUniform(values: ArrayLike<number>): boolean {
  for (let at = 1; at < values.length; at++) if (values[at] !== values[0]) return false;
  return true;
}

/** A little-endian word, unless the core hides it. */
export function vectorAt(bus: Bus, address: number): number | undefined {
  if (!bus.find(address) || !bus.find(address + 1)) return undefined;
  return bus.readByte(address) | (bus.readByte(address + 1) << 8);
}

/** The 6502's vectors, and the I flag of its status register. */
export const [RESET_VECTOR, IRQ_VECTOR, IRQ_MASKED] = [0xfffc, 0xfffe, 0x04];

export interface Visit {
  instruction: Decoded;
  count: number;
  /** How often it ran straight after a return. */
  afterReturn: number;
  /** When it first ran. */
  registers: Record<string, number>;
}

export interface Activity {
  /** By address, in the order in which they first ran. */
  visits: Map<number, Visit>;
  /** How many instructions ran. */
  count: number;
  /** Before the last new instruction. Empty if none ran. */
  registers: Record<string, number>;
  /** The hardware registers that were read, by address. */
  reads: Set<number>;
  /** The values that each was given. */
  writes: Map<number, Set<number>>;
}
