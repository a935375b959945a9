/** What a tab may say to the relay, which takes nothing on trust. */
import * as z from "zod";
import { FAILURE_STATUSES } from "../calls/errors.ts";
import { limits } from "./limits.ts";

const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array);
const id = z.string();

const outcome = z.discriminatedUnion("ok", [
  z.object({
    ok: z.literal(true),
    value: z.record(z.string(), z.unknown()),
    images: z.array(z.object({ mimeType: z.string(), bytes })),
  }),
  z.object({ ok: z.literal(false), error: z.string(), status: z.literal(FAILURE_STATUSES) }),
]);

const file = z.discriminatedUnion("op", [
  z.object({ op: z.literal("read"), path: z.string(), maxBytes: z.number().max(limits.backupBytes) }),
  z.object({ op: z.literal("write"), path: z.string(), bytes }),
]);

export const tabMessage = z.discriminatedUnion("type", [
  /** `storage` names the tab's IndexedDB library, and stays the same across reloads. */
  z.object({ type: z.literal("hello"), storage: z.string().max(100), takeOver: z.boolean() }),
  z.object({ type: z.literal("result"), id, outcome }),
  z.object({ type: z.literal("progress"), id, progress: z.object({ done: z.number(), total: z.number() }) }),
  /** Honoured only while the owner's call `id` is unanswered. */
  z.object({ type: z.literal("file"), id, request: z.int(), file }),
]);
