import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import type { Emulator } from "../emulator/emulator.ts";
import { type Head, isAtOrBefore, isWithin, type Journal, type Position } from "../journal/journal.ts";
import type { Mods } from "../journal/mods.ts";
import { pack, unpack } from "../journal/packing.ts";
import type { PortableState } from "../journal/state-file.ts";
import type { Batch } from "../storage/database.ts";
import { type KeyframeKey, keyframes, type Run } from "../storage/records.ts";

const MIN_FRAMES_APART = 120;
const MAX_FRAMES_APART = 18_000;
const LIGHT_FRAMES_APART = 64;
/** Keeps an hour's snapshots near 32 MB, however large each is. */
const BYTES_PER_FRAME = 150;
/** Snapshots may take one part in this many of the time that passes. */
const TIME_SHARE = 50;
/** A snapshot is assumed to take this long until one has been timed. */
const FIRST_COST_MS = 10;
const KEPT_TRANSIENT = 48;

/**
 * An `exact` keyframe is a snapshot of the heap. A `light` one is the core's own state, where that loses nothing but
 * the picture. A `transient` one is a snapshot that is kept only in memory, to make rewinding smooth.
 */
export interface Keyframe {
  position: Position;
  kind: "exact" | "light" | "transient";
  size: number;
  /** It is dropped once the keyframe is stored. */
  content?: Uint8Array | Snapshot | undefined;
}

type LightState = PortableState & Pick<Snapshot, "printState">;

/** Two versions of a core can boot to the same heap and still run differently from it. */
function coreKeyOf({ coreVersion }: Run, { fingerprint, platform: { core } }: Emulator): string {
  return coreVersion === core.version ? fingerprint : `${fingerprint} ${core.version}`;
}

/** A cache of states along a run. Every position can be reached without it, only more slowly. */
export class Keyframes {
  #unsaved: Keyframe[] = [];
  #transient: Keyframe[] = [];
  #sinceExact = 0;
  #exactApart = MIN_FRAMES_APART;
  #dueAt = performance.now() + FIRST_COST_MS * TIME_SHARE;

  static async open(run: Run, emulator: Emulator): Promise<Keyframes> {
    const keys = await keyframes.keys(run.id, coreKeyOf(run, emulator));
    const stored = keys.map(([, , branch, frame, index, kind, size]) => ({
      position: { branch, frame, index },
      kind,
      size,
    }));
    const { platform, rom } = emulator;
    // An option can add state that the core does not save, as FCEUmm's NTSC filter does.
    return new Keyframes(run, emulator, stored, emulator.hasStockOptions && !!platform.hasExactStates?.(rom));
  }

  private constructor(
    private readonly run: Run,
    private readonly emulator: Emulator,
    private stored: Keyframe[],
    private readonly takesLight: boolean,
  ) {}

  /** A keyframe that is due is taken as soon as the emulator has settled. */
  get isExactDue(): boolean {
    const since = this.#sinceExact;
    return since >= this.#exactApart && (performance.now() >= this.#dueAt || since >= MAX_FRAMES_APART);
  }

  /** Call after each new frame. */
  offer(position: Position): void {
    const since = ++this.#sinceExact;
    if (this.emulator.isSettled && this.isExactDue) {
      const started = performance.now();
      const { size } = this.keepExact(position);
      this.#sinceExact = 0;
      this.#exactApart = Math.max(MIN_FRAMES_APART, size / BYTES_PER_FRAME);
      this.#dueAt = started + (performance.now() - started) * TIME_SHARE;
    } else if (this.takesLight && since % LIGHT_FRAMES_APART === 0) {
      const { core } = this.emulator;
      const { clock, printState } = core;
      const state: LightState = { libretro: core.serialize(), battery: new Uint8Array(), clock, printState };
      this.#add(position, "light", pack(state));
    }
  }

  keepExact(position: Position): Keyframe {
    return this.#add(position, "exact", pack(this.emulator.snapshot()));
  }

  /** Keeps a snapshot in memory for a seek that is likely to follow, unless writes are pending inside the frame. */
  keepInMemory(position: Position): void {
    if (this.emulator.debug.pending.length > 0) return;
    this.#transient = [
      ...this.#transient.slice(1 - KEPT_TRANSIENT),
      { position, kind: "transient", size: 0, content: this.emulator.snapshot() },
    ];
  }

  /** Returns the last keyframe on the way to `target`. */
  nearest(journal: Journal, target: Position): Keyframe | undefined {
    let best: Keyframe | undefined;
    for (const keyframe of [this.stored, this.#unsaved, this.#transient].flat()) {
      const { position, kind } = keyframe;
      // A frame must run after a light one, to draw the picture.
      if (position.frame + Number(kind === "light") > target.frame) continue;
      if ((!best || isAtOrBefore(best.position, position)) && journal.leadsTo(position, target))
        best = keyframe;
    }
    return best;
  }

  /** Returns false, and forgets the keyframe, if it has been trimmed from storage since the run was opened. */
  async restore(keyframe: Keyframe, mods: Mods): Promise<boolean> {
    const content = keyframe.content ?? (await keyframes.get(...this.#key(keyframe)))?.bytes;
    const { emulator } = this;
    if (!content) this.stored = this.stored.filter((other) => other !== keyframe);
    else if (keyframe.kind === "light") {
      emulator.modify(mods);
      const { libretro, clock, printState } = unpack<LightState>(content as Uint8Array);
      if (!emulator.core.frameBuffer) emulator.runFrame();
      if (!libretro || !emulator.unserialize(libretro, clock))
        throw new Error("The core refused its own state.");
      emulator.core.printState = printState;
    } else emulator.restore(content instanceof Uint8Array ? unpack<Snapshot>(content) : content, mods);
    return content !== undefined;
  }

  /** Forgets those that lie beyond the ends of `head`'s branches. */
  revertTo(head: Head): void {
    const isKept = ({ position }: Keyframe) => isWithin(head, position);
    this.#unsaved = this.#unsaved.filter(isKept);
    this.#transient = this.#transient.filter(isKept);
  }

  save(batch: Batch): void {
    const saving = new Set(this.#unsaved);
    if (saving.size === 0) return;
    for (const keyframe of saving)
      keyframes.put(batch, this.#key(keyframe), { bytes: keyframe.content as Uint8Array });
    batch.onCommit(() => {
      for (const keyframe of this.#unsaved)
        if (saving.has(keyframe)) this.stored.push({ ...keyframe, content: undefined });
      this.#unsaved = this.#unsaved.filter((keyframe) => !saving.has(keyframe));
    });
  }

  #add(position: Position, kind: Keyframe["kind"], content: Uint8Array): Keyframe {
    const keyframe = { position, kind, size: content.length, content };
    this.#unsaved.push(keyframe);
    return keyframe;
  }

  #key({ position: { branch, frame, index }, kind, size }: Keyframe): KeyframeKey {
    const coreKey = coreKeyOf(this.run, this.emulator);
    return [this.run.id, coreKey, branch, frame, index, kind as "exact" | "light", size];
  }
}
