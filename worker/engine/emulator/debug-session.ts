/**
 * A core cannot stop in the middle of a frame, so an emulator is always between frames. To debug it, a second,
 * instrumented core is given a snapshot of it. That core reports what a frame does, or is frozen at one instruction.
 */
import type { Bus } from "../../base/memory/bus.ts";
import type { InstructionCallback, Tracer, Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import type { Access } from "../../platforms/contract/access.ts";
import type { InsideChange, Position } from "../journal/journal.ts";
import type { Instance } from "./instance.ts";
import { store } from "./store.ts";

export interface Instrumented {
  instance: Instance;
  tracer: Tracer;
}

/**
 * A watcher that has a flow recorder runs on a quicker core of its own. The one for recording reports no access to
 * memory, and the one for logging only reads of the ROM.
 */
export type Purpose = "watching" | "recording" | "logging";

function purposeOf(watcher: Watcher | undefined): Purpose {
  if (!watcher?.recorder) return "watching";
  return watcher.firstLoads ? "logging" : "recording";
}

export function needsNoPicture({ recorder, skipsDrawing = false }: Watcher): boolean {
  return skipsDrawing || recorder !== undefined;
}

/** The place before an instruction of the next frame or, without one, that frame's start. */
type PlaceInFrame = Pick<Position, "instruction">;

const NO_INSTRUCTION = 2 ** 31 - 1;

/** All the debugging state of one emulator. */
export class DebugSession {
  readonly #instrumented: Partial<Record<Purpose, Instrumented>> = {};
  /** While there is one, the machine is on the instrumented core. */
  #watcher: Watcher | undefined;
  #pending: readonly InsideChange[] = [];
  /** `revision` is the sum of both cores' revisions, so that any change to either ends the freeze. */
  #frozen: { place: PlaceInFrame; frameStart: Snapshot; revision: number } | undefined;
  /** Set while the instrumented core runs a frame. */
  #running: { bankKey?: number | undefined; bus?: Bus } | undefined;

  constructor(
    private readonly plain: Instance,
    private readonly access: Access,
    private readonly bootInstrumented: (purpose: Purpose) => Promise<Instrumented>,
  ) {}

  /** Boots the instrumented core. It must come before anything that watches, freezes or writes inside a frame. */
  async load(boot = () => this.bootInstrumented("watching")): Promise<Tracer> {
    this.#instrumented.watching ??= await boot();
    return this.#instrumented.watching.tracer;
  }

  async loadFor(purpose: Purpose): Promise<Tracer> {
    this.#instrumented[purpose] ??= await this.bootInstrumented(purpose);
    return this.#instrumented[purpose].tracer;
  }

  /** The instance that holds the machine between frames. */
  get current(): Instance {
    return this.#watcher ? this.#loaded.instance : this.plain;
  }

  /** The instance whose memory readers see, which in the middle of a frame is the instrumented one. */
  get shown(): Instance {
    return this.#running || this.isFrozen ? this.#loaded.instance : this.current;
  }

  /** This is `shown.bus` for callbacks that run millions of times. It is built again only when the bank key changes. */
  get quickBus(): Bus {
    const running = this.#running;
    if (!running) return this.shown.bus;
    const { instance, tracer } = this.#loaded;
    const bankKey = tracer.instrumentation.bankKey?.(tracer.cpu);
    if (!running.bus || bankKey !== running.bankKey) [running.bankKey, running.bus] = [bankKey, instance.bus];
    return running.bus;
  }

  get isFrozen(): boolean {
    return this.#frozen !== undefined && this.#frozen.revision === this.#revision;
  }

  /** Writes to make in the middle of the next frame, which then runs on the instrumented core. */
  get pending(): readonly InsideChange[] {
    return this.#pending;
  }

  set pending(changes: readonly InsideChange[]) {
    this.#pending = changes;
    this.#frozen = undefined;
  }

  /** A write that was made further on in the frame belongs to a future that this one replaces. */
  writeInside(change: InsideChange): void {
    this.pending = [...this.#pending.filter(({ instruction }) => instruction <= change.instruction), change];
  }

  /** Moves the machine to the instrumented core, where `watcher` hears its frames. Undefined moves it back. */
  watch(watcher: Watcher | undefined): void {
    const from = this.current;
    if (watcher) this.#loadedFor(watcher);
    this.#watcher = watcher;
    if (this.current !== from) this.current.snapshots.restore(from.snapshots.take());
    this.#frozen = undefined;
  }

  /** Moves the machine back to the plain core, and leaves one that is already there as it is, frozen or not. */
  unwatch(): void {
    if (this.#watcher) this.watch(undefined);
  }

  async watching<Result>(watcher: Watcher, action: () => Promise<Result>): Promise<Result> {
    this.watch(watcher);
    try {
      return await action();
    } finally {
      this.watch(undefined);
    }
  }

  /**
   * Runs the next frame up to an instruction, and shows that moment. Returns false if the frame ends before it. A `seeker`
   * chooses the instruction itself, by setting it in `place` and freezing the tracer.
   */
  freezeAt(place: PlaceInFrame, seeker?: Watcher): boolean {
    // Nothing has happened to a machine that is still frozen, so a step needs no new snapshot.
    const frameStart = (this.isFrozen && this.#frozen?.frameStart) || this.current.snapshots.take();
    this.watch(undefined);
    const { instance, tracer } = this.#loaded;
    instance.snapshots.restore(frameStart);
    const freeze = { instruction: place.instruction ?? 0, run: () => tracer.freeze() };
    const isReached = (seeker ? this.#trace(seeker) : this.#trace({}, [freeze])) === "frozen";
    if (isReached && place.instruction) this.#frozen = { place, frameStart, revision: this.#revision };
    return isReached;
  }

  /** Makes the memory that readers see that of a position, which may be inside the next frame. */
  show(position: Position): void {
    if (!position.instruction) this.#frozen = undefined;
    else if (!this.isFrozen || this.#frozen?.place !== position) this.freezeAt(position);
  }

  /** Counts the instructions of the next frame. The machine stays where it is. */
  countInstructions(): number {
    this.freezeAt({ instruction: NO_INSTRUCTION });
    return this.#loaded.tracer.count;
  }

  /** Runs the next frame on the instrumented core alone. `watch` is given that instance, at the frame's start. */
  previewFrame(watch: (instance: Instance) => Watcher): void {
    // A machine that is played with breakpoints stays on the instrumented core between calls.
    this.unwatch();
    const { instance } = this.#loaded;
    instance.snapshots.restore(this.current.snapshots.take());
    this.#trace(watch(instance));
  }

  /** Returns false for a copy of a core's memory, and for the ROM file. */
  isInHeap({ buffer }: Uint8Array): boolean {
    return [this.plain, ...Object.values(this.#instrumented).map(({ instance }) => instance)].some(
      (one) => one.core.heap.bytes.buffer === buffer,
    );
  }

  /** Runs the machine's next frame on whichever core it needs, and says whether the game read a controller. */
  runFrame(isUnseen: boolean): boolean {
    const watcher = this.#watcher;
    if (!watcher && this.#pending.length === 0) return this.plain.core.run(isUnseen);
    const { core } = this.#loaded.instance;
    this.watch(watcher ?? {});
    if (!watcher) core.onAudio = this.plain.core.onAudio;
    const polled = this.#trace(watcher ?? {}, [], isUnseen && needsNoPicture(watcher ?? {}));
    this.pending = [];
    if (!watcher) core.onAudio = undefined;
    this.watch(watcher);
    return polled === true;
  }

  get #loaded(): Instrumented {
    return this.#loadedFor(this.#watcher);
  }

  #loadedFor(watcher: Watcher | undefined): Instrumented {
    const loaded = this.#instrumented[purposeOf(watcher)];
    if (!loaded) throw new Error("The instrumented core has not been loaded.");
    return loaded;
  }

  get #revision(): number {
    return this.plain.core.revision + this.#loaded.instance.core.revision;
  }

  #trace(watcher: Watcher, more: InstructionCallback[] = [], isUnseen = false): boolean | "frozen" {
    const { instance, tracer } = this.#loaded;
    const writes = this.#pending.map(({ instruction, registers = {}, poke }) => ({
      instruction,
      run: () => {
        for (const [name, value] of Object.entries(registers)) tracer.setRegister(name, value);
        if (poke) tracer.unwatched(() => store(this.access, instance, poke, tracer.cpu));
      },
    }));
    this.#running = {};
    try {
      return tracer.runFrame(watcher, [...writes, ...(watcher.callbacks?.() ?? []), ...more], isUnseen);
    } finally {
      this.#running = undefined;
    }
  }
}
