import { setTimeout as sleep } from "node:timers/promises";
import { nanoid } from "nanoid";
import type { ArcadeCommand, ArcadeNews } from "../../../worker/base/protocol/arcade.ts";
import { encodePng } from "../../../worker/formats/pictures/png.ts";
import type { LiveListener, ShowableMame } from "./session/showable.ts";

const PLAY_MS = 25;
/** Following an agent more closely would slow its calls. */
const FOLLOW_MS = 150;

interface ShownMame {
  id: string;
  isStale: boolean;
  isShowing: boolean;
  isPlayed: boolean;
  /** By the person, and so to be let go if the page goes away. */
  held: Set<string>;
}

/** Shows live MAMEs on the page, and passes on what the person does to them. */
export class ArcadeScreens implements LiveListener {
  readonly #shown = new Map<ShowableMame, ShownMame>();
  #watched: string | undefined;

  constructor(
    private readonly report: (news: ArcadeNews) => void,
    private readonly stop: (session: string) => Promise<void>,
  ) {}

  changed(mame: ShowableMame): void {
    const shown = this.#shown.get(mame) ?? {
      id: `mame-${nanoid(4)}`,
      isStale: true,
      isShowing: false,
      isPlayed: false,
      held: new Set(),
    };
    this.#shown.set(mame, shown);
    shown.isStale = true;
    if (!shown.isShowing) void this.#show(mame, shown);
  }

  ended(mame: ShowableMame): void {
    const shown = this.#shown.get(mame);
    this.#shown.delete(mame);
    if (shown) this.report({ kind: "ended", id: shown.id });
  }

  /** A MAME that ends meanwhile says so itself, so failures here need no report. */
  command(command: ArcadeCommand): void {
    if (command.kind === "watch") this.#watched = command.id;
    for (const [mame, shown] of this.#shown) this.#obey(mame, shown, command).catch(() => {});
  }

  async #obey(mame: ShowableMame, shown: ShownMame, command: ArcadeCommand): Promise<void> {
    const isMeant = command.id === shown.id;
    if (command.kind === "watch") {
      this.changed(mame);
      if (isMeant) return;
      for (const field of shown.held) await mame.setInput(field, 0);
      shown.held.clear();
      if (shown.isPlayed) await this.#obey(mame, shown, { kind: "run", id: shown.id, isRunning: false });
    } else if (isMeant && command.kind === "input") {
      shown.held[command.isDown ? "add" : "delete"](command.field);
      await mame.setInput(command.field, Number(command.isDown));
    } else if (isMeant && command.kind === "stop") {
      await this.stop(mame.session);
    } else if (isMeant && command.kind === "run") {
      shown.isPlayed = command.isRunning;
      await (command.isRunning ? mame.play() : mame.pause());
    }
  }

  async #show(mame: ShowableMame, shown: ShownMame): Promise<void> {
    shown.isShowing = true;
    const { id } = shown;
    while (shown.isStale && this.#shown.has(mame)) {
      shown.isStale = false;
      const { session, system, title, frame, isRunning, aspect, inputs } = mame;
      this.report({
        kind: "machine",
        machine: { id, session, system, title, frame, isRunning, aspect, inputs },
      });
      const picture = this.#watched === id ? await mame.picture().catch(() => undefined) : undefined;
      if (picture) this.report({ kind: "picture", id, png: encodePng(picture) });
      await sleep(shown.isPlayed && isRunning ? PLAY_MS : FOLLOW_MS, undefined, { ref: false });
    }
    shown.isShowing = false;
  }
}
