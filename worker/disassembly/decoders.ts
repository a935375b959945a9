import type { Decoder, InstructionSet } from "./instruction.ts";

const family6502 = () => import("./6502.ts");

const LOADERS: Partial<Record<InstructionSet, () => Promise<Decoder>>> = {
  "6502": async () => (await family6502()).decode6502,
  "65c02": async () => (await family6502()).decode65c02,
  huc6280: async () => (await family6502()).decodeHuc6280,
  "65816": async () => (await family6502()).decode65816,
};

/** Fetches a decoder when it is first needed, so a tab that never debugs loads none. */
export async function loadDecoder(set: InstructionSet): Promise<Decoder> {
  const load = LOADERS[set];
  if (!load) throw new Error(`There is no decoder for ${set}.`);
  return load();
}
