/**
 * Shared rooms. A room's id is a hash of a secret that only its tab has, and the tab checks every token, so a relay
 * has nothing to remember. Guests are at `/r/<room>/guest`, and agents at `/r/<room>/<token>/mcp`.
 */
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";
import { base64urlnopad } from "@scure/base";
import * as z from "zod";
import { hostingLimits } from "../limits.ts";
import { bytes } from "./outcome-schema.ts";

export const ROOM_ID = "[\\w-]{22}";
export const TOKEN = "[\\w-]{24}";

export function roomIdOf(secret: string): string {
  return base64urlnopad.encode(sha256(utf8ToBytes(secret)).subarray(0, 16));
}

/** The streams that the tab broadcasts. A guest who falls behind gets only the latest stage and picture. */
export const CAST_KINDS = ["stage", "picture", "sound"] as const;
/** The feed differs from link to link, so the tab sends it as a reply. */
export type CastKind = (typeof CAST_KINDS)[number] | "feed";

/** What a guest says to the tab. A player sends `buttons` again and again, and they are released when that stops. */
const guestRequest = z.discriminatedUnion("type", [
  z.object({ type: z.literal("join"), token: z.string().max(100), name: z.string().max(40) }),
  z.object({
    type: z.literal("buttons"),
    port: z.int().min(0).max(15),
    buttons: z.array(z.string().max(40)).max(32),
  }),
  z.object({
    type: z.literal("note"),
    text: z.string().min(1).max(2000),
    /** The `serial` of the stage that the guest has on their screen. */
    serial: z.int().optional(),
  }),
]);
export type GuestRequest = z.infer<typeof guestRequest>;

/** `seen` says how many broadcast messages the guest has handled. */
export const guestMessage = z.union([guestRequest, z.object({ type: z.literal("seen"), count: z.int() })]);
export type GuestMessage = z.infer<typeof guestMessage>;

/** What the tab says to one guest. `final` means that trying again is no use. */
export const guestReply = z.discriminatedUnion("type", [
  z.object({ type: z.literal("admitted"), ports: z.array(z.int()) }),
  z.object({ type: z.literal("feed"), body: bytes, alsoFor: z.array(z.int()).max(hostingLimits.guests) }),
  z.object({ type: z.literal("said"), text: z.string() }),
  z.object({ type: z.literal("dismissed"), reason: z.string(), final: z.boolean() }),
]);
export type GuestReply = z.infer<typeof guestReply>;

/** `body` is MessagePack, which the relay does not open. */
export type ToGuest =
  Exclude<GuestReply, { type: "feed" }> | { type: "cast"; kind: CastKind; body: Uint8Array };
