/** What a tab may say to the relay, which takes nothing on trust. */
import * as z from "zod";
import { arcadeCommand } from "./arcade.ts";
import { fileRequest } from "./file-requests.ts";
import { CAST_KINDS, guestReply } from "./guests.ts";
import { bytes, outcome } from "./outcome-schema.ts";
import { MAX_NOTES, relayNote } from "./sessions.ts";

const id = z.string();

const path = z.string();
const setting = z.string().optional();

export const builderRequest = z.discriminatedUnion("op", [
  z.object({ op: z.literal("toolchains") }),
  z.object({ op: z.literal("scaffold"), platform: z.string(), path }),
  z.object({ op: z.literal("locate"), path }),
  z.object({
    op: z.literal("build"),
    path,
    platform: setting,
    target: setting,
    output: setting,
    overwrite: z.boolean().optional(),
  }),
  /** At each change the builder calls `build` op `reload` as the same caller, with `id` as the call's `watch`. */
  z.object({ op: z.literal("watch"), id, path }),
  z.object({ op: z.literal("unwatch"), id }),
]);

export const tabMessage = z.discriminatedUnion("type", [
  /** `storage` names the tab's IndexedDB library, and stays the same across reloads. `secret` claims a shared room. */
  z.object({
    type: z.literal("hello"),
    storage: z.string().max(100),
    takeOver: z.boolean(),
    secret: z.string().max(100).optional(),
    /** Another browser had the room when this tab last reached a relay. */
    isWaiting: z.boolean().optional(),
    notes: z.array(relayNote).max(MAX_NOTES).optional(),
  }),
  z.object({ type: z.literal("result"), id, outcome }),
  z.object({ type: z.literal("progress"), id, progress: z.object({ done: z.number(), total: z.number() }) }),
  /** Honoured only while the owner's call `id` is unanswered. */
  z.object({ type: z.literal("file"), id, request: z.int(), file: fileRequest }),
  /** A request for the builder, honoured on the same terms as `file`. */
  z.object({ type: z.literal("workshop"), id, request: z.int(), asked: builderRequest }),
  /** Asks the relay to call the `build` tool, for the Build panel or to resume a watch. */
  z.object({
    type: z.literal("build"),
    request: z.int(),
    session: id,
    args: z.record(z.string(), z.unknown()),
  }),
  z.object({ type: z.literal("cast"), kind: z.enum(CAST_KINDS), body: bytes }),
  z.object({ type: z.literal("toGuest"), guest: z.int(), reply: guestReply }),
  /** Some token that the tab has vouched for may no longer hold. */
  z.object({ type: z.literal("revoked") }),
  z.object({ type: z.literal("arcade"), command: arcadeCommand }),
]);
