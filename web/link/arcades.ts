/** The live MAMEs that the relay reports. */
import { computed, effect, signal } from "@preact/signals";
import type { ArcadeCommand, ArcadeMachine, ArcadeNews } from "../../worker/base/protocol/arcade.ts";
import type { Outcome } from "../../worker/base/protocol/wire.ts";
import type { Feed } from "./feed/feed.ts";
import type { RelayLink } from "./relay-link.ts";

export class Arcades {
  readonly machines = signal<ArcadeMachine[]>([]);
  /** The id of the MAME on the stage, which is the only one that sends pictures. */
  readonly watched = signal<string | undefined>(undefined);
  readonly picture = signal<{ id: string; png: Uint8Array } | undefined>(undefined);
  /** The machine of the agent that called last. */
  readonly driven = signal<{ id: string } | undefined>(undefined);
  readonly #answers = new Map<string, (outcome: Outcome) => void>();

  constructor(
    private readonly link: { value: RelayLink | undefined },
    private readonly feed: Feed,
  ) {
    const isConnected = computed(() => link.value?.state.value === "connected");
    effect(() => {
      if (isConnected.value) return this.command({ kind: "watch", id: this.watched.value });
      this.machines.value = [];
      for (const answer of this.#answers.values())
        answer({ ok: false, status: 503, error: "The relay went away." });
      this.#answers.clear();
    });
  }

  command(command: ArcadeCommand): void {
    this.link.value?.send({ type: "arcade", command });
  }

  receive(news: ArcadeNews): void {
    const all = this.machines.value;
    switch (news.kind) {
      case "machine": {
        const { machine } = news;
        const at = all.findIndex(({ id }) => id === machine.id);
        this.machines.value = at < 0 ? [...all, machine] : all.with(at, machine);
        if (at < 0) this.driven.value = { id: machine.id };
        return;
      }
      case "picture":
        this.picture.value = news;
        return;
      case "ended":
        this.machines.value = all.filter(({ id }) => id !== news.id);
        return;
      case "call": {
        void this.feed.follow(news, new Promise((resolve) => this.#answers.set(news.id, resolve)));
        const machine = all.find(({ session }) => session === news.session);
        if (machine) this.driven.value = { id: machine.id };
        return;
      }
      case "result":
        this.#answers.get(news.id)?.(news.outcome);
        this.#answers.delete(news.id);
    }
  }
}
