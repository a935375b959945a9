import type { Decoder, InstructionSet } from "./instruction.ts";

const LOADERS: Record<InstructionSet, () => Promise<Decoder>> = {
  "6502": async () => (await import("./6502.ts")).decode6502,
  "65c02": async () => (await import("./6502.ts")).decode65c02,
  huc6280: async () => (await import("./6502.ts")).decodeHuc6280,
  "65816": async () => (await import("./6502.ts")).decode65816,
  sm83: async () => (await import("./z80.ts")).decodeSm83,
  z80: async () => (await import("./z80.ts")).decodeZ80,
  "68000": async () => (await import("./68000.ts")).decode68000,
  arm: async () => (await import("./arm.ts")).decodeArm,
};

/** Fetches a decoder when it is first needed, so a tab that never debugs loads none. */
export const loadDecoder = (set: InstructionSet): Promise<Decoder> => LOADERS[set]();
