/** Validates the cheats in a run's file. */
import * as z from "zod";
import { type Cheat, type Effect, OPERATIONS, TESTS } from "./effect.ts";

/** The most writes that cheats may make in one frame. */
export const MOST_WRITES = 0x10000;
export const MOST_CODE_CHARACTERS = 20_000;
export const MOST_NAME_CHARACTERS = 300;

const word = z.int().min(0).max(0xffffffff);
const byte = z.int().min(0).max(0xff);
const cell = {
  address: word,
  region: z.string().optional(),
  size: z.literal([1, 2, 4]),
  endian: z.enum(["little", "big"]).optional(),
  value: word,
};

const effect = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("write"),
    ...cell,
    operation: z.enum(OPERATIONS).optional(),
    mask: word.optional(),
    repeat: z.object({ count: word, addressStep: word, valueStep: word }).optional(),
    pointerOffset: word.optional(),
    acts: z.literal(true).optional(),
  }),
  z.object({ kind: z.literal("if"), ...cell, test: z.enum(TESTS), skip: word }),
  z.object({ kind: z.literal("pad"), among: word, down: word, negated: z.boolean().optional(), skip: word }),
  z.object({ kind: z.literal("never"), skip: word }),
]);

export function countWrites(effects: Effect[]): number {
  return effects.reduce((sum, one) => sum + (one.kind === "write" ? (one.repeat?.count ?? 1) : 0), 0);
}

export const cheatSchema: z.ZodType<Cheat> = z.object({
  code: z.string(),
  format: z.string(),
  name: z.string().optional(),
  enabled: z.boolean(),
  rom: z.array(
    z.object({ offsets: z.array(word), value: byte, compare: byte.optional(), address: word.optional() }),
  ),
  effects: z.array(effect).refine((all) => countWrites(all) <= MOST_WRITES, "A cheat makes too many writes"),
});
