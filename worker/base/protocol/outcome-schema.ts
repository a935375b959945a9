import * as z from "zod";
import { FAILURE_STATUSES } from "../errors.ts";

export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);

export const outcome = z.discriminatedUnion("ok", [
  z.object({
    ok: z.literal(true),
    value: z.record(z.string(), z.unknown()),
    images: z.array(z.object({ mimeType: z.string(), bytes })),
  }),
  z.object({
    ok: z.literal(false),
    error: z.string(),
    status: z.literal(FAILURE_STATUSES),
    details: z.record(z.string(), z.unknown()).optional(),
  }),
]);
