import { setTimeout as sleep } from "node:timers/promises";
import { nanoid } from "nanoid";
import type { ArcadeCommand, ArcadeNews } from "../../../worker/base/protocol/arcade.ts";
import { encodePng } from "../../../worker/formats/pictures/png.ts";
import type { LiveMame } from "./session/live-mame.ts";
import type { LiveListener } from "./session/sessions.ts";

const PLAY_MS = 25;
/** The time between pictures while an agent drives. More pictures would slow its calls. */
const FOLLOW_MS = 150;

interface Screen {
  id: string;
  isStale: boolean;
  isUpdating: boolean;
  isPlayed: boolean;
  /** The inputs that the person holds down, which are released if the page goes away. */
  held: Set<string>;
}

/** Shows live MAMEs on the page, and passes on what the person does to them. */
export class ArcadeScreens implements LiveListener {
  readonly #screens = new Map<LiveMame, Screen>();
  #watched: string | undefined;

  constructor(
    private readonly report: (news: ArcadeNews) => void,
    private readonly stop: (session: string) => Promise<void>,
  ) {}

  changed(mame: LiveMame): void {
    const screen = this.#screens.get(mame) ?? {
      id: `mame-${nanoid(4)}`,
      isStale: true,
      isUpdating: false,
      isPlayed: false,
      held: new Set(),
    };
    this.#screens.set(mame, screen);
    screen.isStale = true;
    if (!screen.isUpdating) void this.#update(mame, screen);
  }

  ended(mame: LiveMame): void {
    const screen = this.#screens.get(mame);
    this.#screens.delete(mame);
    if (screen) this.report({ kind: "ended", id: screen.id });
  }

  /** A failure here means that the MAME has ended, which `ended` reports. */
  command(command: ArcadeCommand): void {
    if (command.kind === "watch") this.#watched = command.id;
    for (const [mame, screen] of this.#screens) this.#apply(mame, screen, command).catch(() => {});
  }

  async #apply(mame: LiveMame, screen: Screen, command: ArcadeCommand): Promise<void> {
    const isTarget = command.id === screen.id;
    if (command.kind === "watch") {
      this.changed(mame);
      if (isTarget) return;
      for (const field of screen.held) await mame.setInput(field, 0);
      screen.held.clear();
      if (screen.isPlayed) await this.#apply(mame, screen, { kind: "run", id: screen.id, isRunning: false });
    } else if (isTarget && command.kind === "input") {
      screen.held[command.isDown ? "add" : "delete"](command.field);
      await mame.setInput(command.field, Number(command.isDown));
    } else if (isTarget && command.kind === "stop") {
      await this.stop(mame.session);
    } else if (isTarget && command.kind === "run") {
      screen.isPlayed = command.isRunning;
      if (command.isRunning) mame.setPace("realTime");
      else await mame.pause();
    }
  }

  async #update(mame: LiveMame, screen: Screen): Promise<void> {
    screen.isUpdating = true;
    const { id } = screen;
    while (screen.isStale && this.#screens.has(mame)) {
      screen.isStale = false;
      const { session, system, title, frame, isRunning, aspect, inputs } = mame;
      this.report({
        kind: "machine",
        machine: { id, session, system, title, frame, isRunning, aspect, inputs },
      });
      const picture = this.#watched === id ? await mame.picture().catch(() => undefined) : undefined;
      if (picture) this.report({ kind: "picture", id, png: encodePng(picture) });
      await sleep(screen.isPlayed && isRunning ? PLAY_MS : FOLLOW_MS, undefined, { ref: false });
    }
    screen.isUpdating = false;
  }
}
