import { encode } from "@msgpack/msgpack";
import { type FeedEntry, forGuests } from "../feed/entry.ts";
import type { Guest } from "./guests.ts";
import type { Sharing } from "./sharing.ts";

const FEED_ENTRIES = 12;

/** Sends each link's guests the part of the feed that the link may see. */
export class GuestFeeds {
  #stage: { machine: string; since: number } | undefined;
  /** The ids of the entries that each guest has. */
  readonly #sent = new WeakMap<Guest, string>();

  showMachine(machine: string | undefined): void {
    if (machine !== this.#stage?.machine)
      this.#stage = machine === undefined ? undefined : { machine, since: Date.now() };
  }

  send({ link, grants, guests }: Sharing, entries: FeedEntry[]): void {
    for (const grant of grants.all) {
      const audience = guests.all.value.filter((guest) => guest.grant.id === grant.id);
      if (audience.length === 0 || link.value?.isBehind) continue;
      const visible = this.#stage ? forGuests(entries, this.#stage, grant.madeAt).slice(-FEED_ENTRIES) : [];
      const ids = visible.map(({ id }) => id).join();
      const [guest, ...alsoFor] = audience.filter((one) => this.#sent.get(one) !== ids).map(({ id }) => id);
      if (guest === undefined) continue;
      const body = encode(visible, { ignoreUndefined: true });
      link.value?.send({ type: "toGuest", guest, reply: { type: "feed", body, alsoFor } });
      for (const one of audience) this.#sent.set(one, ids);
    }
  }
}
