import type { Caveat } from "../../platforms/contract/quirks.ts";
import type { Emulator } from "./emulator.ts";

/** A game that has crashed can fault at thousands of instructions. */
const MOST_OF_A_KIND = 4;

/** `frame` is the machine's frame count after the frame in which it happened. */
export type LoggedCaveat = Caveat & { frame?: number | undefined };

export const isFault = ({ nature }: Caveat): boolean => nature === "crash" || nature === "fault";

/** Returns an earlier crash that would have ended the game on a console, if there was one. */
export const pastCrash = ({ debug }: Emulator): Caveat | undefined => debug.current.hooks.pastCrash?.();

/** Returns any reason to doubt the count of lag frames that have just run. */
export function lagCaveats({ debug }: Emulator): Caveat[] {
  const message = debug.current.hooks.lagWarning?.();
  return message === undefined ? [] : [{ kind: "lagFrames", nature: "fact", message }];
}

/** Records the first time that each caveat came up, and which sessions have been told of it. */
export class CaveatLog {
  entries: LoggedCaveat[] = [];
  /** The page shows this. It changes only for the first caveat of each kind. */
  latestMessage: string | undefined;
  readonly #shownKinds = new Set<string>();
  readonly #toldTo = new WeakMap<LoggedCaveat, Set<string>>();

  /** Returns those that are new. */
  add(caveats: readonly Caveat[], frame: number): LoggedCaveat[] {
    const before = this.entries.length;
    for (const caveat of caveats) {
      const { kind, message } = caveat;
      if (this.find(caveat) || this.entries.filter((old) => old.kind === kind).length >= MOST_OF_A_KIND)
        continue;
      this.entries.push({ ...caveat, frame });
      if (kind !== "lagFrames" && !this.#shownKinds.has(kind)) this.latestMessage = message;
      this.#shownKinds.add(kind);
    }
    return this.entries.slice(before);
  }

  find({ kind, instruction }: Caveat): LoggedCaveat | undefined {
    return this.entries.find((old) => old.kind === kind && old.instruction?.pc === instruction?.pc);
  }

  /** Returns the caveats that the session has not been told. One of nature `event` goes only to whoever asks first. */
  takeFor(session: string): LoggedCaveat[] {
    const news = this.entries.filter((entry) => !this.#toldTo.get(entry)?.has(session));
    for (const entry of news) this.#toldTo.set(entry, new Set(this.#toldTo.get(entry)).add(session));
    this.entries = this.entries.filter(({ nature }) => nature !== "event");
    return news;
  }

  /** Returns how to forget what is added from now on, for a call that is undone. */
  checkpoint(): () => void {
    const entries = [...this.entries];
    return () => {
      this.entries = entries;
    };
  }
}
