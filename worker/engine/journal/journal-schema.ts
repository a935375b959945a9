/** The shape of a journal that comes from outside: in a run file, a link or a backup. */
import * as z from "zod";
import { limits } from "../../base/limits.ts";
import { cheatSchema } from "../../formats/cheats/effect-schema.ts";

export const whole = z.int().min(0).max(limits.runFrames);
/** Milliseconds since 1970, up to where a cartridge's 32-bit count of seconds ends. */
export const moment = z
  .number()
  .min(0)
  .max(2 ** 32 * 1000);
export const point = { frame: whole, index: whole };
export const position = z.object({ branch: whole, ...point, instruction: whole.optional() });
export const sample = z.object({
  position,
  lines: whole.min(1),
  picture: z.string().max(40),
  ram: z.string().max(40).optional(),
  isOfMark: z.boolean().optional(),
});

/** Each container has its own way to say when an event happened, and to hold bytes. */
export function eventSchema<Timed extends z.ZodRawShape>(timed: Timed, bytes: z.ZodType<Uint8Array>) {
  const poke = { region: z.string(), offset: whole, bytes, acts: z.literal(true).optional() };
  return z.discriminatedUnion("kind", [
    z.object({
      ...timed,
      kind: z.literal("input"),
      port: whole,
      buttons: z.array(z.string()),
      set: z.array(z.string()).optional(),
      byPerson: z.literal(true).optional(),
    }),
    z.object({ ...timed, kind: z.literal("poke"), ...poke }),
    z.object({
      ...timed,
      kind: z.literal("inside"),
      instruction: whole,
      registers: z
        .record(
          z.string(),
          z
            .int()
            .min(0)
            .max(2 ** 32 - 1),
        )
        .optional(),
      poke: z.object(poke).optional(),
    }),
    z.object({
      ...timed,
      kind: z.literal("rom"),
      edits: z.array(z.object({ offset: whole, bytes })),
    }),
    z.object({ ...timed, kind: z.literal("cheats"), set: z.array(cheatSchema), remove: z.array(z.string()) }),
    z.object({ ...timed, kind: z.literal("reset"), hard: z.boolean(), keepsAll: z.literal(true).optional() }),
    z.object({ ...timed, kind: z.literal("clock"), clock: moment, realTime: moment.optional() }),
    z.object({ ...timed, kind: z.enum(["state", "battery"]), blob: z.string() }),
  ]);
}
