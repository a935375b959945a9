import { sha1Hex } from "../../base/hash.ts";
import { EMPTY_HEAD, type Head, Journal, type JournalEvent } from "../journal/journal.ts";
import type { Batch } from "../storage/database.ts";
import { blobs, eventChunks, heads, type ReplayCheck } from "../storage/records.ts";
import type { Recording } from "./recording.ts";

/** A commit rewrites a branch's last chunk, so this bounds its cost. */
const EVENTS_PER_CHUNK = 64;

/** Keeps a run's journal, and the files that its events load, in step with the database. */
export class JournalStore {
  /** Only a run that has been opened on another version of its core has one. */
  replayCheck: ReplayCheck | undefined;
  #savedCheck: ReplayCheck | undefined;
  readonly #unsavedBlobs = new Set<string>();

  static async open(run: string): Promise<JournalStore> {
    const [stored, chunks, files] = await Promise.all([
      heads.get(run),
      eventChunks.entries(run),
      blobs.entries(run),
    ]);
    const head = stored ?? EMPTY_HEAD;
    const events: JournalEvent[][] = head.branches.map(() => []);
    for (const [[, branch], chunk] of chunks) events[branch]?.push(...chunk.events);
    const blobsByHash = new Map(files.map(([[, sha1], { bytes }]) => [sha1, bytes]));
    const store = new JournalStore(run, new Journal(head, events), head, blobsByHash);
    store.replayCheck = store.#savedCheck = stored?.replayCheck;
    return store;
  }

  /** Stores the journal of a run that was played elsewhere. It stands at power-on until it has been replayed. */
  static store(
    batch: Batch,
    run: string,
    { head, events, blobs }: Pick<Recording, "head" | "events" | "blobs">,
  ): void {
    const store = new JournalStore(
      run,
      new Journal({ ...head, position: EMPTY_HEAD.position }, events),
      EMPTY_HEAD,
      new Map(),
    );
    for (const bytes of Object.values(blobs)) store.addBlob(bytes);
    store.save(batch);
  }

  private constructor(
    private readonly run: string,
    readonly journal: Journal,
    private saved: Head,
    private readonly blobsByHash: Map<string, Uint8Array>,
  ) {}

  get hasUnsaved(): boolean {
    return this.journal.position !== this.saved.position || this.replayCheck !== this.#savedCheck;
  }

  addBlob(bytes: Uint8Array): string {
    const sha1 = sha1Hex(bytes);
    if (!this.blobsByHash.has(sha1)) this.#unsavedBlobs.add(sha1);
    this.blobsByHash.set(sha1, bytes);
    return sha1;
  }

  blob(sha1: string): Uint8Array {
    const bytes = this.blobsByHash.get(sha1);
    if (!bytes) throw new Error(`The run's file ${sha1} is missing from storage.`);
    return bytes;
  }

  save(batch: Batch): void {
    const { head } = this.journal;
    const { replayCheck } = this;
    heads.put(batch, [this.run], { ...head, savedAt: Date.now(), ...(replayCheck && { replayCheck }) });
    for (const [branch, { start, end }] of head.branches.entries()) {
      const savedEnd = this.saved.branches[branch]?.end ?? start;
      if (end.index > savedEnd.index) this.#saveEvents(batch, branch, savedEnd.index - start.index);
    }
    const newBlobs = [...this.#unsavedBlobs];
    for (const sha1 of newBlobs)
      blobs.put(batch, [this.run, sha1, this.blob(sha1).length], { bytes: this.blob(sha1) });
    batch.onCommit(() => {
      this.saved = head;
      this.#savedCheck = replayCheck;
      for (const sha1 of newBlobs) this.#unsavedBlobs.delete(sha1);
    });
  }

  #saveEvents(batch: Batch, branch: number, from: number): void {
    const events = this.journal.eventsOf(branch);
    for (let chunk = Math.floor(from / EVENTS_PER_CHUNK); chunk * EVENTS_PER_CHUNK < events.length; chunk++) {
      const first = chunk * EVENTS_PER_CHUNK;
      eventChunks.put(batch, [this.run, branch, chunk], {
        events: events.slice(first, first + EVENTS_PER_CHUNK),
      });
    }
  }
}
