import { CallError } from "../../../worker/base/errors.ts";
import { hostingLimits, limits } from "../../../worker/base/limits.ts";
import type { Catalog } from "../../../worker/base/protocol/catalog.ts";
import { type CastKind, roomIdOf } from "../../../worker/base/protocol/guests.ts";
import type { TabMessage } from "../../../worker/base/protocol/wire.ts";
import { Dispatcher } from "../calls/dispatcher.ts";
import type { CallLog } from "../calls/log.ts";
import { Room, type Tab } from "../room.ts";
import { GuestHub } from "./guest-hub.ts";
import { Rate } from "./rate.ts";

const TAB_WAIT_MS = 5000;

export interface SharedRoomOptions {
  catalog: Catalog;
  log?: CallLog | undefined;
  /** The addresses at which others can reach this relay. There are none if only this machine can. */
  urls(): string[];
}

/** One tab that has made links, and whoever has followed them. */
export class SharedRoom {
  readonly dispatcher: Dispatcher;
  readonly guests: GuestHub;
  readonly #room: Room;
  /** Agents' tokens that the present tab has vouched for. It checks each call again itself. */
  readonly #vouched = new Set<string>();
  readonly #calls = new Rate(hostingLimits.callsPerSecond);
  readonly #unknownTokenCalls = new Rate(hostingLimits.unverifiedPerSecond);
  readonly #castBytes = new Rate(hostingLimits.castBytesPerSecond);

  constructor(
    private readonly id: string,
    { catalog, log, urls }: SharedRoomOptions,
  ) {
    const { idleMs } = limits;
    const howToOpen = () => "The link's owner must have theirs open; then call again.";
    this.#room = new Room({
      idleMs,
      waitMs: TAB_WAIT_MS,
      howToOpen,
      urls,
      maxPending: hostingLimits.pendingCalls,
    });
    this.dispatcher = new Dispatcher({ catalog, room: this.#room, log, idleMs });
    this.guests = new GuestHub((message) => this.#room.tell(message));
  }

  async admitAgent(token: string): Promise<void> {
    // Unknown tokens have their own rate limit, so that a stranger's guesses cannot starve the room's agents.
    const isKnown = this.#vouched.has(token);
    if (!(isKnown ? this.#calls : this.#unknownTokenCalls).allows())
      throw new CallError("This room is getting too many requests. Wait a moment, and try again.", 429);
    if (isKnown) return;
    const outcome = await this.#room.vouch(token);
    if (!outcome.ok) throw new CallError(outcome.error, outcome.status);
    this.#vouched.add(token);
  }

  receive(tab: Tab, message: TabMessage): void {
    if (message.type === "hello") {
      if (roomIdOf(message.secret ?? "") !== this.id) throw new Error("That is not this room's secret.");
      this.#forgetTab();
      this.dispatcher.consoles.receive(tab, { ...message, takeOver: true });
    } else if (!this.dispatcher.consoles.isHeldBy(tab)) throw new Error("A tab says hello first.");
    else if (message.type === "revoked") this.#vouched.clear();
    else if (message.type === "cast") this.#cast(message.kind, message.body);
    else if (message.type !== "toGuest") this.dispatcher.consoles.receive(tab, message);
    else if (message.reply.type === "feed")
      this.#cast("feed", message.reply.body, [message.guest, ...message.reply.alsoFor]);
    else this.guests.reply(message.guest, message.reply);
  }

  leave(tab: Tab): void {
    if (!this.dispatcher.consoles.isHeldBy(tab)) return;
    this.dispatcher.consoles.leave(tab);
    this.#forgetTab();
  }

  #cast(kind: CastKind, body: Uint8Array, only?: number[]): void {
    if (body.length <= hostingLimits.castBytes && this.#castBytes.allows(body.length))
      this.guests.cast(kind, body, only);
  }

  #forgetTab(): void {
    this.#vouched.clear();
    this.guests.dismissAll();
  }
}
