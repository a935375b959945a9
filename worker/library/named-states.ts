import { CallError, quote, unknownName } from "../calls/errors.ts";
import type { Batch } from "../storage/database.ts";
import { games, machines, type Run, type StateSummary, stateFiles, states } from "../storage/records.ts";
import { pack } from "../timeline/packing.ts";
import type { SavedState } from "../timeline/state-file.ts";
import type { Timeline } from "../timeline/timeline.ts";
import { encodePng } from "../video/png.ts";
import { hasRevision } from "./games.ts";

export function captureState(timeline: Timeline): SavedState {
  const { game, title, platform, sha1, core, coreVersion } = timeline.run;
  const { fingerprint } = timeline.emulator;
  const picture = encodePng(timeline.picture());
  const { portable, exact } = timeline.emulator.saveState();
  const origin = { game, title, platform, sha1, core, coreVersion, fingerprint, frame: timeline.frame };
  return { origin, picture, portable, exact: pack(exact) };
}

/** Refuses a state from another game or core, and returns a note for one from another revision. */
export async function checkStateFits({ origin }: SavedState, run: Run): Promise<string[]> {
  const named = ({ title, platform, sha1 }: Run | SavedState["origin"]) =>
    `${quote(title)} (${platform}, ${sha1.slice(0, 8)})`;
  const game = await games.get(run.game);
  const sameGame = origin.game === run.game || (game && hasRevision(game, origin.sha1));
  if (!sameGame || origin.platform !== run.platform) {
    throw new CallError(
      `This state is from ${named(origin)}, and the machine runs ${named(run)}. Load that game first.`,
      409,
    );
  }
  if (origin.core !== run.core || origin.coreVersion !== run.coreVersion) {
    throw new CallError(
      `This state is from the core ${origin.core} ${origin.coreVersion}, and the machine runs ${run.core} ${run.coreVersion}. Move the progress with a battery save instead.`,
      409,
    );
  }
  if (origin.sha1 === run.sha1) return [];
  return [
    `The state was saved on another revision (${origin.sha1.slice(0, 8)}). If code or variables have moved, the game may misbehave.`,
  ];
}

/**
 * A game's states, as one machine sees them. They stay with the game, but while two machines exist each
 * has its own state of a name, so that two agents who both save "start" do not clobber each other.
 */
export class NamedStates {
  constructor(
    private readonly game: string,
    private readonly machine: string,
  ) {}

  /** One for each name, newest first. */
  async list(): Promise<StateSummary[]> {
    const all = await this.#byPreference();
    const visible = new Map(all.toReversed().map((state) => [state.name, state]));
    return [...visible.values()].sort((a, b) => b.savedAt - a.savedAt);
  }

  async read(name: string): Promise<Uint8Array> {
    const { savedBy } = await this.#find(name);
    const file = await stateFiles.get(this.game, name, savedBy);
    if (!file) throw new CallError(`The state ${quote(name)} has just been deleted.`, 404);
    return file.bytes;
  }

  async write(batch: Batch, name: string, { origin, picture }: SavedState, bytes: Uint8Array): Promise<void> {
    await this.#deleteOwnAndAbandoned(batch, name);
    const { frame, sha1, core, coreVersion } = origin;
    const key: [string, string, string] = [this.game, name, this.machine];
    states.put(batch, key, {
      name,
      savedBy: this.machine,
      savedAt: Date.now(),
      frame,
      sha1,
      core,
      coreVersion,
      picture,
    });
    stateFiles.put(batch, key, { bytes });
  }

  async delete(batch: Batch, name: string): Promise<void> {
    const { savedBy } = await this.#find(name);
    if (await this.#deleteOwnAndAbandoned(batch, name)) return;
    throw new CallError(
      `The state ${quote(name)} is machine ${savedBy}'s. To delete it, give "machine": "${savedBy}".`,
      409,
    );
  }

  async #deleteOwnAndAbandoned(batch: Batch, name: string): Promise<boolean> {
    let deleted = false;
    for (const key of await states.keys(this.game, name)) {
      if (key[2] !== this.machine && (await machines.get(key[2]))?.game === this.game) continue;
      for (const table of [states, stateFiles]) table.delete(batch, ...key);
      deleted = true;
    }
    return deleted;
  }

  async #find(name: string): Promise<StateSummary> {
    const [state] = await this.#byPreference(name);
    if (state) return state;
    throw unknownName(
      "state",
      name,
      (await this.list()).map((known) => known.name),
      404,
    );
  }

  /** This machine's own, then the newest. */
  async #byPreference(...name: [string?]): Promise<StateSummary[]> {
    const isOwn = (state: StateSummary) => Number(state.savedBy === this.machine);
    const found = await states.values(...([this.game, ...name] as [string]));
    return found.sort((a, b) => isOwn(b) - isOwn(a) || b.savedAt - a.savedAt);
  }
}
