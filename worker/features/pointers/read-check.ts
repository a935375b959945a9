/** Sees, by replay, how much of a block the game reads through its pointers. */

import type { RomEdit } from "../../engine/journal/mods.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { Use } from "./confirm.ts";
import type { MovedBlock, Placement, Placer } from "./placement.ts";
import type { Rehearsal } from "./rehearsal.ts";
import { MOST_CARRIED } from "./string-shape.ts";

/** Text that is typed out letter by letter has ended once this many frames bring no new one. */
const IDLE_FRAMES = 90;
/** Text that comes all at once may still run over into the next frames. */
const [BURST_FRAMES, BURST_BYTES] = [4, 4];
const MOST_FRAMES = 3600;
const MOST_USES = 3;
/** Each watched byte slows a replay, so only this many are watched at first. */
const USUAL_BYTES = 128;

/** A block at `start`, of which the bytes from `offset` to `end` are counted. */
type Watched = Record<"start" | "offset" | "end", number>;

export class ReadCheck {
  #uses: Use[];
  /** Set once the old block has been read where no other pointer leads. */
  #isIsolated = false;

  /** `offset` is where the text starts in the old block. */
  constructor(
    private readonly rehearsal: Rehearsal,
    uses: Use[],
    private readonly offset: number,
  ) {
    this.#uses = uses.slice(0, MOST_USES);
  }

  /** Whether `countUnread` checks the bytes after the text too. */
  get checksTail(): boolean {
    return this.#isIsolated;
  }

  /** Counts the bytes in a row that are read from the text on. */
  async measureOld(
    rom: Uint8Array,
    { start, pointers }: Omit<MovedBlock, "bytes">,
    placer: Placer,
  ): Promise<number> {
    const { rehearsal, offset } = this;
    const upTo = (length: number) => this.#longest({ start, offset, end: offset + length }, []);
    const short = await upTo(USUAL_BYTES);
    const inPlace = short < USUAL_BYTES ? short : await upTo(MOST_CARRIED);
    // The strings after it may have been read through pointers of their own, which do not lead to a copy.
    const placement =
      inPlace > 0 && placer.place({ start, pointers, bytes: rom.slice(start, offset + inPlace) });
    if (!placement || !rehearsal.canEdit(placement.edits)) return inPlace;
    this.#isIsolated = true;
    const moved = placement.offset + offset - start;
    return this.#longest({ start: placement.offset, offset: moved, end: moved + inPlace }, placement.edits);
  }

  /** Returns how many bytes go unread of the new text, and of the `tail` that was read after the old one. */
  async countUnread(
    { start, bytes }: MovedBlock,
    placement: Placement,
    textLength: number,
    tail: number,
  ): Promise<number> {
    const { rehearsal } = this;
    // Bytes that the ROM grows by cannot be given to the running core, so the block is then tried in its old place.
    const isLive = rehearsal.canEdit(placement.edits);
    const at = isLive ? placement.offset : start;
    const edits = isLive
      ? placement.edits
      : [{ offset: start, bytes: bytes.subarray(0, rehearsal.romLength - start) }];
    const offset = at + this.offset - start;
    const end = Math.min(offset + textLength + (isLive && this.#isIsolated ? tail : 0), rehearsal.romLength);
    let unread = 0;
    for (const use of this.#uses)
      unread = Math.max(unread, end - offset - (await this.#count(use, { start: at, offset, end }, edits)));
    return unread;
  }

  /** Only the uses that read the most are kept, since another may show just a part. */
  async #longest(watched: Watched, edits: RomEdit[]): Promise<number> {
    const within = { ...watched, end: Math.min(watched.end, this.rehearsal.romLength) };
    const counts: number[] = [];
    for (const use of this.#uses) counts.push(await this.#count(use, within, edits));
    const longest = Math.max(0, ...counts);
    this.#uses = this.#uses.filter((_, index) => longest > 0 && counts[index] === longest);
    return longest;
  }

  async #count(use: Use, { start, offset, end }: Watched, edits: RomEdit[]): Promise<number> {
    const { rehearsal } = this;
    const read = new Set<number>();
    let [lastNews, next] = [use.at, offset];
    const patience = () =>
      lastNews - use.at < 2 && next - offset > BURST_BYTES ? BURST_FRAMES : IDLE_FRAMES;
    await rehearsal.aside(async () => {
      await rehearsal.runTo(use.from);
      await rehearsal.edit(edits);
      await rehearsal.runTo(use.at);
      const watcher = rehearsal.reading([{ offset: start, length: end - start }], (at) => {
        if (!read.has(at) && at <= next) lastNews = rehearsal.frame;
        for (read.add(at); read.has(next); ) next++;
      });
      await rehearsal.runTo(
        use.at + MOST_FRAMES,
        watcher,
        () => next === end || rehearsal.frame > lastNews + patience(),
      );
    });
    return next - offset;
  }
}

/** Finds the first frame that reads a byte, and says whether the game then reads all of `text` once it has the edits. */
export async function readsInstead(
  rehearsal: Rehearsal,
  offset: number,
  placement: Placement,
  text: Extent,
): Promise<boolean | undefined> {
  if (!rehearsal.canEdit(placement.edits)) return undefined;
  let at: number | undefined;
  const watcher = rehearsal.reading([{ offset, length: 1 }], () => {
    at ??= rehearsal.frame;
  });
  await rehearsal.aside(() => rehearsal.runTo(rehearsal.end, watcher, () => at !== undefined));
  if (at === undefined) return undefined;
  // The index may have been loaded in the frame before.
  const use = { from: Math.max(0, at - 1), at };
  const check = new ReadCheck(rehearsal, [use], text.offset);
  const block = { start: placement.offset, bytes: new Uint8Array(), pointers: [] };
  return (await check.countUnread(block, placement, text.length, 0)) === 0;
}
