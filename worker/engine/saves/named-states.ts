import { CallError, quote, unknownName } from "../../base/errors.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import type { CoreDescription } from "../../cores/libretro/description.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import { pack } from "../journal/packing.ts";
import type { SavedState } from "../journal/state-file.ts";
import { mayRemove } from "../storage/actor.ts";
import { discard, type Remover } from "../storage/bin.ts";
import { hasRevision } from "../storage/games.ts";
import { games, machines, type Run, type StateSummary, stateFiles, states } from "../storage/records.ts";
import type { Timeline } from "../timeline/timeline.ts";

export function captureState(timeline: Timeline): SavedState {
  const { game, title, platform, sha1, core } = timeline.run;
  const coreVersion = timeline.emulator.platform.core.version;
  const { fingerprint, fps } = timeline.emulator;
  const picture = encodePng(timeline.picture());
  const { portable, exact } = timeline.emulator.saveState();
  const origin = { game, title, platform, sha1, core, coreVersion, fingerprint, fps, frame: timeline.frame };
  return { origin, picture, portable, exact: pack(exact) };
}

/** Refuses a state file from another game. One from a revision that this library lacks is known by its game's id. */
export async function checkSameGame({ origin }: SavedState, run: Run): Promise<void> {
  const holders = (await games.values()).filter((game) => hasRevision(game, origin.sha1));
  const isSame = holders.length > 0 ? holders.some(({ id }) => id === run.game) : origin.game === run.game;
  if (isSame && origin.platform === run.platform) return;
  const named = ({ title, platform, sha1 }: Run | SavedState["origin"]) =>
    `${quote(title)} (${platform}, ${sha1.slice(0, 8)})`;
  throw new CallError(
    `This state is from ${named(origin)}, and the machine runs ${named(run)}. Load that game first.`,
    409,
  );
}

export function otherVersionNotes({ coreVersion }: SavedState["origin"], core: CoreDescription): string[] {
  if (coreVersion === core.version) return [];
  return [
    `The state was saved on ${core.libraryName} ${coreVersion}, and this romtab has ${core.version}, so play may not go on exactly as it did.`,
  ];
}

/** Refuses a state from another core, and returns notes for one from another revision or version. */
export function checkStateFits({ origin }: SavedState, { run, emulator }: Timeline): string[] {
  if (origin.core !== run.core) {
    throw new CallError(
      `This state is from the core ${origin.core}, and the machine runs ${run.core}. Move the progress with a battery save instead.`,
      409,
    );
  }
  const [then, now] = [Math.round(origin.fps ?? emulator.fps), Math.round(emulator.fps)];
  return [
    origin.sha1 !== run.sha1 &&
      `The state was saved on another revision (${origin.sha1.slice(0, 8)}). If code or variables have moved, the game may misbehave.`,
    ...otherVersionNotes(origin, emulator.platform.core),
    then !== now &&
      `The state was saved at ${then} frames a second, and this machine was started at ${now}. To keep its speed, load the game with that region first.`,
  ].filter((note) => note !== false);
}

export function putState(
  { batch }: Pick<Remover, "batch">,
  game: string,
  state: StateSummary,
  bytes: Uint8Array,
): void {
  states.put(batch, [game, state.name, state.savedBy], state);
  stateFiles.put(batch, [game, state.name, state.savedBy], { bytes });
}

/** Returns its id in the bin. */
export async function discardState(
  remover: Remover,
  game: string,
  state: StateSummary,
  replacedOn?: string,
): Promise<string> {
  const key = [game, state.name, state.savedBy] as const;
  const stored = await stateFiles.get(...key);
  if (!stored) throw new CallError(`The state ${quote(state.name)} has just been deleted.`, 404);
  const id = discard(remover, game, { kind: "state", state, file: stored.bytes, replacedOn }, state.by);
  for (const table of [states, stateFiles]) table.delete(remover.batch, ...key);
  return id;
}

/** `savedBy` picks among the states of one name. */
export interface StateName {
  name: string;
  savedBy?: string | undefined;
}

/**
 * A game's states, as one session sees them on one machine. They stay with the game, but while two machines exist each
 * has its own state of a name, so that two agents who both save "start" do not clobber each other.
 */
export class NamedStates {
  constructor(
    private readonly game: string,
    private readonly machine: string,
    private readonly session: string,
    private readonly inReplay?: boolean,
  ) {}

  /** For each name, newest first: the state that it means here, and then any others of that name. */
  async list(): Promise<[StateSummary, ...StateSummary[]][]> {
    const byName = new Map<string, [StateSummary, ...StateSummary[]]>();
    for (const state of await this.#byPreference()) {
      const namesakes = byName.get(state.name);
      if (namesakes) namesakes.push(state);
      else byName.set(state.name, [state]);
    }
    return [...byName.values()].sort(([a], [b]) => b.savedAt - a.savedAt);
  }

  async read(wanted: StateName): Promise<Uint8Array> {
    const { name, savedBy } = await this.#find(wanted);
    const file = await stateFiles.get(this.game, name, savedBy);
    if (!file) throw new CallError(`The state ${quote(name)} has just been deleted.`, 404);
    return file.bytes;
  }

  /** Replaces at most the state that the name means here. Returns that one's id in the bin. */
  async write(
    remover: Remover,
    name: string,
    { origin, picture }: SavedState,
    bytes: Uint8Array,
  ): Promise<string | undefined> {
    const namesakes = await this.#byPreference(name);
    const meant = namesakes.find(({ savedBy }) => savedBy === this.machine) ?? namesakes[0];
    const isReplaced = meant && (await this.#isReplacedBy(remover, meant));
    const undo = isReplaced ? await discardState(remover, this.game, meant, this.machine) : undefined;
    const { frame, sha1, core, coreVersion } = origin;
    const maker = { savedBy: this.machine, by: this.session, inReplay: this.inReplay, savedAt: Date.now() };
    putState(remover, this.game, { name, ...maker, frame, sha1, core, coreVersion, picture }, bytes);
    return undo;
  }

  /** Returns its id in the bin. */
  async delete(remover: Remover, wanted: StateName): Promise<string> {
    const state = await this.#find(wanted);
    const { name, savedBy } = state;
    const isMeant = wanted.savedBy !== undefined || !mayRemove(remover, state.by);
    if (isMeant || !(await this.#isAnotherMachines(state))) return discardState(remover, this.game, state);
    throw new CallError(
      `The state ${quote(name)} is machine ${savedBy}'s. To delete it, give "machine": "${savedBy}".`,
      409,
    );
  }

  /**
   * Whether a new state replaces this one. One left by an unloaded machine is replaced too, unless it may be the
   * person's and the saver is an agent.
   */
  async #isReplacedBy(remover: Remover, state: StateSummary): Promise<boolean> {
    if (state.savedBy === this.machine) return true;
    if (state.inReplay !== this.inReplay || (await this.#isAnotherMachines(state))) return false;
    const isPersons = (state.by ?? PERSON_SESSION) === PERSON_SESSION;
    return isPersons === (this.session === PERSON_SESSION) && mayRemove(remover, state.by);
  }

  async #isAnotherMachines({ savedBy }: StateSummary): Promise<boolean> {
    return savedBy !== this.machine && (await machines.get(savedBy))?.game === this.game;
  }

  async #find({ name, savedBy }: StateName): Promise<StateSummary> {
    const namesakes = await this.#byPreference(name);
    const state = namesakes.find((other) => savedBy === undefined || other.savedBy === savedBy);
    if (state) return state;
    const savers = namesakes.map((other) => other.savedBy);
    if (savers.length > 0) throw unknownName('"savedBy"', savedBy ?? "", savers, 404);
    const names = (await this.list()).map(([known]) => known.name);
    throw unknownName("state", name, names, 404);
  }

  /**
   * Lists this machine's states, then this session's, then the newest. Outside a replay, those saved in one come last.
   */
  async #byPreference(...name: [string?]): Promise<StateSummary[]> {
    const rank = ({ savedBy, by, inReplay }: StateSummary) => {
      if (inReplay && !this.inReplay) return -1;
      return savedBy === this.machine ? 2 : Number(by === this.session);
    };
    const found = await states.values(...([this.game, ...name] as [string]));
    return found.sort((a, b) => rank(b) - rank(a) || b.savedAt - a.savedAt);
  }
}
