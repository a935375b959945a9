/** A game's battery saves: the history of them all, and the rules for which is current. */
import { equalBytes } from "../../base/bytes.ts";
import { PERSON_SESSION } from "../../base/protocol/wire.ts";
import { saveDataOf } from "../../platforms/contract/battery.ts";
import { platformById } from "../../platforms/index.ts";
import { mayRemove } from "../storage/actor.ts";
import { deleteSave } from "../storage/copy-and-delete.ts";
import { type Batch, newId } from "../storage/database.ts";
import { type BatterySave, currentSaves, type Run, type Save, saveFiles, saves } from "../storage/records.ts";
import { lineOf } from "../storage/runs.ts";
import type { SaveWrite } from "../timeline/save-writes.ts";
import type { Timeline } from "../timeline/timeline.ts";

/** Some games write their battery RAM in every frame. The saves between those kept are still in the run's journal. */
const KEPT_STEPS = 24;
/** A game can take this many frames to write one save, and a commit can fall among them. */
const SAVING_FRAMES = 90;

/** Tells someone that a save displaced one that it does not descend from, or that it is not the current one. */
export interface SaveNews {
  id: string;
  by: string;
  current: boolean;
  displaced?: string | undefined;
  note: string;
}

/** Newest first. */
export async function savesOf(game: string): Promise<Save[]> {
  return (await saves.values(game)).sort((a, b) => b.savedAt - a.savedAt);
}

export async function readSave(game: string, id: string): Promise<BatterySave | undefined> {
  const [save, file] = await Promise.all([saves.get(game, id), saveFiles.get(game, id)]);
  return save && file && { bytes: file.bytes, clock: save.clock, realTime: save.realTime };
}

/** Returns the save that a power-on starts from. */
export async function currentSave(game: string): Promise<BatterySave | undefined> {
  const current = await currentSaves.get(game);
  return current && readSave(game, current.id);
}

/** The id of the game's current save, if a machine's battery RAM holds something else. */
export async function otherCurrentSave({ run, emulator }: Timeline): Promise<string | undefined> {
  const id = (await currentSaves.get(run.game))?.id;
  const save = id === undefined || run.isScratch ? undefined : await readSave(run.game, id);
  const held = emulator.saveData();
  return save && held.length > 0 && !equalBytes(saveDataOf(emulator.platform, save.bytes), held)
    ? id
    : undefined;
}

/**
 * Picks the step to drop: a partial one, or else that whose neighbours are closest for its age, so that older steps are
 * sparser.
 */
function leastMissed(steps: Save[], now: number): Save | undefined {
  const gaps = steps.slice(1, -1).map((step, at) => ({
    step,
    gap: ((steps[at] as Save).savedAt - (steps[at + 2] as Save).savedAt) / (now - step.savedAt),
  }));
  return gaps.sort((a, b) => Number(!a.step.mayBePartial) - Number(!b.step.mayBePartial) || a.gap - b.gap)[0]
    ?.step;
}

/** Adds one machine's writes to its game's history. */
class SaveHistory {
  /** The data of the saves that this has added, which cannot be read back before the commit. */
  readonly #added = new Map<string, Uint8Array>();

  constructor(
    private readonly batch: Batch,
    private readonly run: Run,
    private readonly machineOwner: string,
    /** Newest first. */
    private all: Save[],
    public current: Save | undefined,
  ) {}

  async keep(write: SaveWrite): Promise<SaveNews | undefined> {
    const { current } = this;
    if (await this.#holds(current, this.#dataOf(write.after.bytes))) return undefined;
    const previous = this.all.find(({ line }) => line === lineOf(this.run));
    const goesOn = await this.#holds(previous, write.before);
    const descends =
      (await this.#holds(current, write.before)) ||
      // Another revision may hold the save in another form, so that the bytes before the write are not the same.
      (write.followsPowerOn && (await this.#holds(current, this.#dataOf(this.run.battery)))) ||
      (goesOn && !!current && previous?.descendsFrom === current.id);
    const isCurrent = this.#becomesCurrent(write, descends);
    const { id, by } = this.#add(write, !isCurrent && descends ? current?.id : undefined);
    const wasCurrent = previous === current;
    if (goesOn && previous?.source === "game" && previous.by === by && (isCurrent || !wasCurrent))
      this.#markStep(previous, write.frame);
    if (isCurrent) {
      this.current = this.all[0];
      if (!current || descends) return undefined;
      const note = `This battery save displaced one that it does not descend from. library op "recover" with "id": "${current.id}" brings that back.`;
      return { id, by, current: true, displaced: current.id, note };
    }
    // The caller was told when this line of saves began.
    if (goesOn && !wasCurrent) return undefined;
    const note = `This battery save is kept beside the game's current one, as ${this.#whyBeside(write)}. library op "history" lists it, and the owner's "recover" makes it current.`;
    return { id, by, current: false, note };
  }

  #whyBeside({ author, verdict }: SaveWrite): string {
    if (this.run.isScratch) return 'this is a replay or began with "blankSave"';
    if (!mayRemove(author, this.current?.by)) return "a link cannot replace someone else's";
    if (verdict === "differs") return "this run replays differently on this version of its core";
    return "this machine did not play on from that one";
  }

  #becomesCurrent({ source, author, verdict }: SaveWrite, descends: boolean): boolean {
    const { current, run } = this;
    if (run.isScratch || (verdict === "differs" && source === "game")) return false;
    if (!current) return true;
    if (!mayRemove(author, current.by)) return false;
    // The battery RAM of a replay that may have gone astray is trusted only if it was the current save.
    if (verdict === "unknown") return source === "import" || descends;
    const isPersonsOwnPlay = author.session === PERSON_SESSION && this.machineOwner === PERSON_SESSION;
    const replacesOwn = current.line === lineOf(run) && current.by === author.session;
    return source === "import" || descends || isPersonsOwnPlay || replacesOwn;
  }

  #add({ source, author, frame, after }: SaveWrite, descendsFrom: string | undefined): Save {
    const { batch, run } = this;
    const { bytes, ...clock } = after;
    const save = {
      ...clock,
      id: newId(),
      // The history is ordered by time, so no two saves may share one.
      savedAt: Math.max(Date.now(), (this.all[0]?.savedAt ?? 0) + 1),
      source,
      by: author.session,
      line: lineOf(run),
      frame,
      sha1: run.sha1,
      size: bytes.length,
      descendsFrom,
    };
    saves.put(batch, [run.game, save.id], save);
    saveFiles.put(batch, [run.game, save.id], { bytes });
    this.#added.set(save.id, this.#dataOf(bytes));
    this.all = [save, ...this.all];
    return save;
  }

  #markStep(save: Save, nextFrame: number): void {
    const { batch, run } = this;
    const frames = nextFrame - (save.frame ?? nextFrame);
    const step = {
      ...save,
      isStep: true,
      mayBePartial: (frames > 0 && frames <= SAVING_FRAMES) || undefined,
    };
    saves.put(batch, [run.game, step.id], step);
    this.all = this.all.map((other) => (other === save ? step : other));
    const steps = this.all.filter(({ line, isStep }) => isStep && line === step.line);
    const dropped = steps.length > KEPT_STEPS ? leastMissed(steps, (this.all[0] as Save).savedAt) : undefined;
    if (!dropped) return;
    deleteSave(batch, run.game, dropped.id);
    this.all = this.all.filter((other) => other !== dropped);
  }

  #dataOf(bytes: Uint8Array): Uint8Array {
    return saveDataOf(platformById(this.run.platform), bytes);
  }

  async #read(save: Save | undefined): Promise<Uint8Array | undefined> {
    if (!save) return undefined;
    const added = this.#added.get(save.id);
    const file = added ? undefined : await saveFiles.get(this.run.game, save.id);
    return file ? this.#dataOf(file.bytes) : added;
  }

  async #holds(save: Save | undefined, data: Uint8Array | undefined): Promise<boolean> {
    const stored = await this.#read(save);
    return stored !== undefined && data !== undefined && equalBytes(stored, data);
  }
}

export async function keepWrites(
  batch: Batch,
  run: Run,
  machineOwner: string,
  writes: readonly SaveWrite[],
): Promise<SaveNews | undefined> {
  // The pointer comes first, so that the list has its save even if another machine commits in between.
  const wasCurrent = (await currentSaves.get(run.game))?.id;
  const all = await savesOf(run.game);
  const history = new SaveHistory(
    batch,
    run,
    machineOwner,
    all,
    all.find(({ id }) => id === wasCurrent),
  );
  let news: SaveNews | undefined;
  for (const write of writes) {
    const latest = await history.keep(write);
    // The save worth bringing back is the one that was current before the call.
    if (!news?.displaced) news = latest ?? news;
  }
  const id = history.current?.id;
  // If another machine has saved meanwhile, an agent's save stays beside that one.
  const isPersons = writes.some(({ author }) => author.session === PERSON_SESSION);
  if (id !== undefined && id !== wasCurrent)
    currentSaves.update(batch, [run.game], (now) =>
      isPersons || now?.id === wasCurrent ? { id } : undefined,
    );
  return news;
}

/** Returns the id of the save that was current, if that was another. */
export async function makeCurrent(batch: Batch, game: string, save: Save): Promise<string | undefined> {
  const before = (await currentSaves.get(game))?.id;
  currentSaves.put(batch, [game], { id: save.id });
  // Someone has chosen it, so it must outlast the steps around it.
  saves.put(batch, [game, save.id], { ...save, isStep: undefined });
  return before === save.id ? undefined : before;
}
