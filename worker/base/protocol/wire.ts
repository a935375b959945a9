/**
 * What the relay and the tab say to each other on the WebSocket at `TAB_SOCKET_PATH`. Each message is
 * one binary frame of MessagePack, so that ROMs and pictures travel as bytes.
 */
import type * as z from "zod";
import type { FailureStatus } from "../errors.ts";
import type { ArcadeNews } from "./arcade.ts";
import type { BuilderReply } from "./builder.ts";
import type { fileOutput, fileRequest, loadedRoms, writePermission } from "./file-requests.ts";
import type { GuestRequest } from "./guests.ts";
import type { Doubt, RelayNote } from "./sessions.ts";
import type { tabMessage } from "./tab-messages.ts";

export const TAB_SOCKET_PATH = "/tab";

/** The codes for closing a socket: a limit was reached (from IANA's registry), and the relay has only shared rooms. */
export const TRY_AGAIN_LATER = 1013;
export const NO_DEFAULT_ROOM = 4404;

/** The one text message. A page sends it on a shared room's socket now and then, and the relay sends it back. */
export const KEEP_ALIVE = "alive";

/** The session that callers without an `Mcp-Session-Id` share. */
export const ANONYMOUS_SESSION = "anonymous";

/** The session of the page's own buttons. The relay lets no caller take this id. */
export const PERSON_SESSION = "person";

export type Role = "owner" | "agent";

export interface Image {
  mimeType: string;
  bytes: Uint8Array;
}

export type Outcome =
  | { ok: true; value: Record<string, unknown>; images: Image[] }
  /** `type` names a failure that no tool expected. */
  | {
      ok: false;
      error: string;
      status: FailureStatus;
      type?: string;
      details?: Record<string, unknown>;
    };

export interface Call {
  /** Unique to the call and the same on a resend, which then returns the stored result. */
  id: string;
  /** Whether the tab may have seen this id before. Only then does it look for a stored result. */
  resend: boolean;
  tool: string;
  args: Record<string, unknown>;
  session: string;
  role: Role;
  /** The token of the link that the call came through. */
  token?: string;
  /** The watch that made the call, because a file changed. */
  watch?: string;
  doubt?: Doubt;
}

export interface Progress {
  done: number;
  total: number;
}

export type FileRequest = z.infer<typeof fileRequest>;
export type FileOutput = z.infer<typeof fileOutput>;
export type WritePermission = z.infer<typeof writePermission>;
export type LoadedRoms = z.infer<typeof loadedRoms>;

/** `size` is of the whole file, and `stamp` changes when the file does. */
export interface FileContent {
  bytes: Uint8Array;
  size: number;
  stamp: string;
}

/** `paths` are those of the request, made absolute. Only a read has `content`. */
export type FileReply =
  { ok: true; paths: string[]; content?: FileContent } | { ok: false; error: string; status: FailureStatus };

export type RelayMessage =
  /** `urls` are those by which other machines can reach the relay. `builds` is its `--build`. */
  | { type: "welcome"; version: string; idleMs: number; urls: string[]; builds: boolean }
  /** Another browser holds the room, or has just taken it. The relay then closes the socket. */
  | { type: "refused" }
  /** The relay has forgotten the room, as after a restart, though the socket stayed open. */
  | { type: "sayHello" }
  | { type: "call"; call: Call }
  | { type: "cancel"; id: string }
  | { type: "notes"; notes: RelayNote[] }
  | { type: "sessionOpened"; session: string; client: string; token?: string }
  /** Answered with a `result` that says whether this is an agent link's token. */
  | { type: "vouch"; id: string; token: string }
  /** Answered with a `result` whose value is the `LoadedRoms`. */
  | { type: "listRoms"; id: string }
  /** With no request, the guest has left. */
  | { type: "guest"; guest: number; request?: GuestRequest }
  /** Answered with a `result` once the session's machines have ended. */
  | { type: "sessionEnded"; id: string; session: string; token?: string }
  | { type: "arcade"; news: ArcadeNews }
  | { type: "fileReply"; request: number; reply: FileReply }
  | { type: "workshopReply"; request: number; reply: BuilderReply }
  | { type: "buildReply"; request: number; reply: Outcome };

export type TabMessage = z.infer<typeof tabMessage>;
