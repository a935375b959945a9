/**
 * The ROM that a machine's edits are made in. It is stored beside the run, and the running game is given as
 * much of it as its core can take, through the journal.
 */

import { equalBytes } from "../../base/bytes.ts";
import { countChanged, differences, totalLength, withEdits } from "../../engine/journal/differences.ts";
import type { Remover } from "../../engine/storage/bin.ts";
import { type Claim, games, type Revision, roms, workingCopies } from "../../engine/storage/records.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import type { TileLayoutName } from "../../formats/pictures/tile-layouts.ts";
import type { RomLayout } from "../../platforms/contract/rom-layout.ts";
import { notesOnBrokenHooks } from "./claims.ts";
import { giveToGame } from "./hazards.ts";
import type { Hazard } from "./live-edits.ts";
import { type EditNote, storeCopy } from "./stored-copies.ts";

/** A larger change is not made live. It would swell the journal, and no game would keep running under it. */
const MOST_LIVE_BYTES = 2 ** 20;

const REMEDIES = { boot: 'Op "boot" restarts the game with it.', try: 'Op "try" puts them in.' };

/** The unpatched ROM. */
export interface BaseRom {
  bytes: Uint8Array;
  sha1: string;
  file: Revision["file"];
}

/** While the running game differs from the working copy, `needs` is the op that would mend that. */
export type Liveness = { live: boolean; needs?: keyof typeof REMEDIES; notes: string[] };

const opened = new WeakMap<Timeline, WorkingCopy>();

async function baseOf({ run, emulator }: Timeline): Promise<BaseRom> {
  const revisions = (await games.values()).flatMap((game) => game.revisions);
  const revisionOf = (wanted: string) => revisions.find(({ sha1 }) => sha1 === wanted);
  const base = revisionOf(run.sha1)?.base;
  const stored = base === undefined ? undefined : await roms.get(base);
  const sha1 = base !== undefined && stored ? base : run.sha1;
  return { bytes: stored?.bytes ?? emulator.rom, sha1, file: revisionOf(sha1)?.file };
}

export class WorkingCopy {
  /** Until the first edit, the copy is the ROM that the game runs. In an imported run that may already have edits. */
  static async open(timeline: Timeline): Promise<WorkingCopy> {
    const known = opened.get(timeline);
    if (known) return known;
    const { emulator, run } = timeline;
    const [{ romLayout }, base, stored] = await Promise.all([
      emulator.platform.romLayout(),
      baseOf(timeline),
      workingCopies.get(run.id),
    ]);
    const bytes = stored && withEdits(emulator.rom, stored.edits, stored.size);
    const copy = new WorkingCopy(timeline, romLayout, base, bytes, stored?.claims ?? []);
    opened.set(timeline, copy);
    return copy;
  }

  private constructor(
    readonly timeline: Timeline,
    readonly layout: RomLayout,
    readonly base: BaseRom,
    private readonly stored: Uint8Array | undefined,
    readonly claims: Claim[],
  ) {}

  /** These bytes are never written to: an edit makes another copy. */
  get bytes(): Uint8Array {
    return this.stored ?? this.timeline.emulator.image.edited;
  }

  get tileFormat(): TileLayoutName {
    return this.layout.tiles ?? "1bpp";
  }

  /** Stores `bytes` as the working copy, and gives the running game what it can take of them. */
  async replace(
    remover: Remover,
    bytes: Uint8Array,
    { hazard, ...note }: EditNote & { hazard?: Hazard } = { label: "edit" },
  ): Promise<{ changed: number; undo: string | undefined } & Liveness> {
    const { timeline } = this;
    const { rom, image } = timeline.emulator;
    const { instruction } = timeline.journal.position;
    const changed = countChanged(this.bytes, bytes);
    const change = { ...note, rom, base: this.base.bytes, before: this.bytes, after: bytes };
    const { undo, claims, earlier } = await storeCopy(remover, timeline.run, change);
    const next = new WorkingCopy(timeline, this.layout, this.base, bytes, claims);
    remover.batch.onCommit(() => opened.set(timeline, next));
    const missing = bytes.length === rom.length ? differences(image.edited, bytes) : [];
    const { isHeldBack = false, notes = [] } =
      totalLength(missing) <= MOST_LIVE_BYTES
        ? await giveToGame(timeline, next, missing, { earlier, hazard })
        : {};
    const liveness = next.liveness(isHeldBack ? "try" : "boot");
    if (instruction && !timeline.journal.position.instruction)
      notes.push(
        "An edit acts from the start of a frame, so the machine has gone back to the start of this one.",
      );
    const broken = notesOnBrokenHooks(note.claims ?? this.claims, claims);
    return { changed, undo, ...liveness, notes: [...broken, ...notes, ...liveness.notes] };
  }

  /** Says whether the running game has all the edits. `remedy` is the op to suggest if it lacks some, as after a rewind. */
  liveness(remedy: keyof typeof REMEDIES = "try"): Liveness {
    const { bytes, layout } = this;
    const { rom, image } = this.timeline.emulator;
    const waiting = (needs: typeof remedy, why: string) => ({
      live: false,
      needs,
      notes: [`${why} ${REMEDIES[needs]}`],
    });
    if (bytes.length !== rom.length)
      return waiting(
        "boot",
        `The working copy has ${bytes.length} bytes, and the running game ${rom.length}.`,
      );
    const changesBoot = layout.readAtBoot(rom).some(({ offset, length }) => {
      return !equalBytes(rom.subarray(offset, offset + length), bytes.subarray(offset, offset + length));
    });
    if (changesBoot)
      return waiting("boot", "The working copy changes what is read only as the game is loaded.");
    const missing = totalLength(differences(image.edited, bytes));
    if (missing === 0) return { live: true, notes: [] };
    const why = `The running game differs from the working copy in ${missing} of its bytes.`;
    return waiting(missing > MOST_LIVE_BYTES ? "boot" : remedy, why);
  }
}
