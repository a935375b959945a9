import { shrink } from "../../formats/pictures/picture.ts";
import { encodePng } from "../../formats/pictures/png.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { type Head, isWithin, type Position } from "../journal/journal.ts";
import type { Batch } from "../storage/database.ts";
import { type Thumbnail, thumbnails } from "../storage/records.ts";
import { ramHash } from "./samples.ts";

const HEIGHT = 56;
/** Early thumbnails are closer together, so that a short run fills the scrubber and a long one costs little. */
const EARLY = { untilFrame: 3600, apart: 120 };
const LATER_APART = 600;

/** Small pictures along a run, taken as it is played, so that the scrubber needs no replay. */
export class Thumbnails {
  #unsaved: Thumbnail[] = [];

  static async open(run: string): Promise<Thumbnails> {
    return new Thumbnails(run, await thumbnails.values(run));
  }

  private constructor(
    private readonly run: string,
    private readonly stored: Thumbnail[],
  ) {}

  get all(): Thumbnail[] {
    return [...this.stored, ...this.#unsaved];
  }

  get isEmpty(): boolean {
    return this.stored.length + this.#unsaved.length === 0;
  }

  /** Counts the frames from `frame` to the next that gets a thumbnail, which may be `frame` itself. */
  framesToNext(frame: number): number {
    const apart = frame <= EARLY.untilFrame ? EARLY.apart : LATER_APART;
    return Math.ceil(frame / apart) * apart - frame;
  }

  offer(position: Position, emulator: Emulator): void {
    if (this.framesToNext(position.frame) > 0) return;
    const png = encodePng(shrink(emulator.picture(), HEIGHT));
    this.#unsaved.push({ position, png, ram: ramHash(emulator.bus) });
  }

  revertTo(head: Head): void {
    this.#unsaved = this.#unsaved.filter(({ position }) => isWithin(head, position));
  }

  save(batch: Batch): void {
    const saving = new Set(this.#unsaved);
    for (const thumbnail of saving)
      thumbnails.put(batch, [this.run, thumbnail.position.branch, thumbnail.position.frame], thumbnail);
    batch.onCommit(() => {
      for (const thumbnail of this.#unsaved) if (saving.has(thumbnail)) this.stored.push(thumbnail);
      this.#unsaved = this.#unsaved.filter((thumbnail) => !saving.has(thumbnail));
    });
  }
}
