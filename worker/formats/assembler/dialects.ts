import type { InstructionSet } from "../instructions/instruction.ts";
import type { Dialect } from "./encoder.ts";

const LOADERS: Record<InstructionSet, () => Promise<Dialect>> = {
  "6502": async () => (await import("./6502.ts")).dialect6502,
  "65c02": async () => (await import("./6502.ts")).dialect65c02,
  huc6280: async () => (await import("./6502.ts")).dialectHuc6280,
  "65816": async () => (await import("./6502.ts")).dialect65816,
  sm83: async () => (await import("./z80.ts")).dialectSm83,
  z80: async () => (await import("./z80.ts")).dialectZ80,
  "68000": async () => (await import("./68000.ts")).dialect68000,
  arm: async () => (await import("./arm.ts")).dialectArm,
};

/** Fetches an encoder when it is first needed, so a tab that never assembles loads none. */
export const loadDialect = (set: InstructionSet): Promise<Dialect> => LOADERS[set]();
