import { setTimeout as sleep } from "node:timers/promises";
import { nanoid } from "nanoid";
import type { ArcadeCommand, ArcadeNews } from "../../../worker/base/protocol/arcade.ts";
import { encodePng } from "../../../worker/formats/pictures/png.ts";
import type { LiveListener, Watchable } from "./session/watchable.ts";

const PLAY_MS = 25;
/** Following an agent more closely would slow its calls. */
const FOLLOW_MS = 150;

interface Exhibit {
  id: string;
  isStale: boolean;
  isShowing: boolean;
  isPlayed: boolean;
  /** By the person, and so to be let go if the page goes away. */
  held: Set<string>;
}

/** Shows live MAMEs on the page, and passes on what the person does to them. */
export class Showcase implements LiveListener {
  readonly #exhibits = new Map<Watchable, Exhibit>();
  #watched: string | undefined;

  constructor(
    private readonly report: (news: ArcadeNews) => void,
    private readonly stop: (session: string) => Promise<void>,
  ) {}

  changed(mame: Watchable): void {
    const exhibit = this.#exhibits.get(mame) ?? {
      id: `mame-${nanoid(4)}`,
      isStale: true,
      isShowing: false,
      isPlayed: false,
      held: new Set(),
    };
    this.#exhibits.set(mame, exhibit);
    exhibit.isStale = true;
    if (!exhibit.isShowing) void this.#show(mame, exhibit);
  }

  ended(mame: Watchable): void {
    const exhibit = this.#exhibits.get(mame);
    this.#exhibits.delete(mame);
    if (exhibit) this.report({ kind: "ended", id: exhibit.id });
  }

  /** A MAME that ends meanwhile says so itself, so failures here need no report. */
  command(command: ArcadeCommand): void {
    if (command.kind === "watch") this.#watched = command.id;
    for (const [mame, exhibit] of this.#exhibits) this.#obey(mame, exhibit, command).catch(() => {});
  }

  async #obey(mame: Watchable, exhibit: Exhibit, command: ArcadeCommand): Promise<void> {
    const isMeant = command.id === exhibit.id;
    if (command.kind === "watch") {
      this.changed(mame);
      if (isMeant) return;
      for (const field of exhibit.held) await mame.setInput(field, 0);
      exhibit.held.clear();
      if (exhibit.isPlayed)
        await this.#obey(mame, exhibit, { kind: "run", id: exhibit.id, isRunning: false });
    } else if (isMeant && command.kind === "input") {
      exhibit.held[command.isDown ? "add" : "delete"](command.field);
      await mame.setInput(command.field, Number(command.isDown));
    } else if (isMeant && command.kind === "stop") {
      await this.stop(mame.session);
    } else if (isMeant && command.kind === "run") {
      exhibit.isPlayed = command.isRunning;
      await (command.isRunning ? mame.play() : mame.pause());
    }
  }

  async #show(mame: Watchable, exhibit: Exhibit): Promise<void> {
    exhibit.isShowing = true;
    const { id } = exhibit;
    while (exhibit.isStale && this.#exhibits.has(mame)) {
      exhibit.isStale = false;
      const { session, system, title, frame, isRunning, aspect, inputs } = mame;
      this.report({
        kind: "machine",
        machine: { id, session, system, title, frame, isRunning, aspect, inputs },
      });
      const picture = this.#watched === id ? await mame.picture().catch(() => undefined) : undefined;
      if (picture) this.report({ kind: "picture", id, png: encodePng(picture) });
      await sleep(exhibit.isPlayed && isRunning ? PLAY_MS : FOLLOW_MS, undefined, { ref: false });
    }
    exhibit.isShowing = false;
  }
}
