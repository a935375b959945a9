import { encode } from "@msgpack/msgpack";
import { hostingLimits } from "../../../worker/base/limits.ts";
import type { CastKind, GuestMessage, GuestReply, ToGuest } from "../../../worker/base/protocol/guests.ts";
import type { RelayMessage } from "../../../worker/base/protocol/wire.ts";
import { Rate } from "./rate.ts";

/** At most this many casts, which is about half a second, may be on their way to a guest unacknowledged. */
const WINDOW = 24;
const JOIN_MS = 10_000;

export interface GuestSocket {
  send(bytes: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

interface Guest {
  socket: GuestSocket;
  state: "new" | "asking" | "admitted";
  sent: number;
  seen: number;
  /** The latest cast of each kind that the guest has missed. */
  owed: Map<CastKind, Uint8Array<ArrayBuffer>>;
  rate: Rate;
  /** The timer runs only until the guest is admitted, because a timer keeps a room on Cloudflare awake. */
  timer: ReturnType<typeof setTimeout>;
}

/** A room's viewers and players. The tab sends each picture once, and a slow guest holds nobody up. */
export class GuestHub {
  readonly #guests = new Map<number, Guest>();
  readonly #latest = new Map<CastKind, Uint8Array<ArrayBuffer>>();
  #lastId = 0;

  /** `tell` sends the tab a message, and returns whether there was a tab. */
  constructor(private readonly tell: (message: RelayMessage) => boolean) {}

  enter(socket: GuestSocket): number {
    const id = ++this.#lastId;
    // Guests who have not shown a token have their own limit, so that they cannot keep out those who have one.
    const waiting = [...this.#guests].filter(([, { state }]) => state === "new");
    if (waiting.length >= hostingLimits.guests) this.#dismiss(waiting[0]?.[0] as number, "No token came.");
    this.#guests.set(id, {
      socket,
      state: "new",
      sent: 0,
      seen: 0,
      owed: new Map(),
      rate: new Rate(hostingLimits.guestMessagesPerSecond),
      timer: setTimeout(() => this.#dismiss(id, "Joining took too long."), JOIN_MS),
    });
    return id;
  }

  receive(id: number, message: GuestMessage): void {
    const guest = this.#guests.get(id);
    if (!guest) return;
    if (!guest.rate.allows())
      this.#dismiss(id, `A guest may send ${hostingLimits.guestMessagesPerSecond} messages a second.`);
    else if (message.type === "join") this.#join(id, guest, message);
    else if (guest.state === "new") this.#dismiss(id, "Join with a token first.");
    // The tab hears the `join` first, and ignores a guest whom it has refused.
    else if (message.type !== "seen") this.tell({ type: "guest", guest: id, request: message });
    else {
      guest.seen = Math.min(message.count, guest.sent);
      for (const [kind, bytes] of [...guest.owed]) this.#offer(guest, kind, bytes);
    }
  }

  leave(id: number): void {
    const guest = this.#guests.get(id);
    clearTimeout(guest?.timer);
    this.#guests.delete(id);
    if (guest && guest.state !== "new") this.tell({ type: "guest", guest: id });
  }

  reply(id: number, reply: ToGuest & GuestReply): void {
    const guest = this.#guests.get(id);
    guest?.socket.send(encode(reply));
    if (guest && reply.type === "admitted") {
      guest.state = "admitted";
      clearTimeout(guest.timer);
      for (const [kind, bytes] of this.#latest) this.#offer(guest, kind, bytes);
    } else if (reply.type === "dismissed") {
      this.leave(id);
      guest?.socket.close();
    }
  }

  /** Sends to the guests in `only` or, without it, to all guests, including those who join later. */
  cast(kind: CastKind, body: Uint8Array, only?: number[]): void {
    const bytes = encode({ type: "cast", kind, body } satisfies ToGuest).slice();
    if (kind !== "sound" && !only) this.#latest.set(kind, bytes);
    for (const [id, guest] of this.#guests)
      if (guest.state === "admitted" && (only?.includes(id) ?? true)) this.#offer(guest, kind, bytes);
  }

  /** Disconnects every guest. They reconnect by themselves, and show their tokens to the next tab. */
  dismissAll(): void {
    this.#latest.clear();
    for (const id of [...this.#guests.keys()]) this.#dismiss(id, "The owner's tab is away.");
  }

  #join(id: number, guest: Guest, request: GuestMessage & { type: "join" }): void {
    const others = [...this.#guests.values()].filter(({ state }) => state !== "new").length;
    if (guest.state !== "new") this.#dismiss(id, "A guest joins once.");
    else if (others >= hostingLimits.guests)
      this.#dismiss(id, `The room has ${hostingLimits.guests} guests, which is the most.`);
    else {
      guest.state = "asking";
      if (!this.tell({ type: "guest", guest: id, request })) this.#dismiss(id, "The owner's tab is away.");
    }
  }

  #offer(guest: Guest, kind: CastKind, bytes: Uint8Array<ArrayBuffer>): void {
    if (guest.sent - guest.seen < WINDOW) {
      guest.owed.delete(kind);
      guest.sent++;
      guest.socket.send(bytes);
    } else if (kind !== "sound") guest.owed.set(kind, bytes);
  }

  #dismiss(id: number, reason: string): void {
    this.reply(id, { type: "dismissed", reason, final: false });
  }
}
