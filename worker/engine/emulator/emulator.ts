import { CallError } from "../../base/errors.ts";
import type { Bus } from "../../base/memory/bus.ts";
import type { InstructionCallback, Tracer, Watcher } from "../../cores/instrumentation/tracer.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { readPicture } from "../../cores/libretro/frame-buffer.ts";
import type { CoreBinary } from "../../cores/libretro/runtime.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import type { Effect } from "../../formats/cheats/effect.ts";
import { blankPicture, type Picture } from "../../formats/pictures/picture.ts";
import { splitSave } from "../../formats/saves/save-parts.ts";
import type { Access } from "../../platforms/contract/access.ts";
import { batteryOf, saveDataOf } from "../../platforms/contract/battery.ts";
import { type Held, toCoreInput } from "../../platforms/contract/controls.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { type Caveat, isOwnOption } from "../../platforms/contract/quirks.ts";
import type { InsideChange } from "../journal/journal.ts";
import { type Mods, NO_MODS } from "../journal/mods.ts";
import { bootWithQuirks, type HookedInstance } from "./hooked-instance.ts";
import { busOf, type Cartridge } from "./instance.ts";
import { RomImage } from "./rom-image.ts";
import { runEffects } from "./run-effects.ts";
import { type Poke, store } from "./store.ts";

/** A machine's moment, in the form that any revision of its game can load. */
export interface PortableState {
  /** The core's own `retro_serialize`. Null before the first frame, where several cores restore wrongly. */
  libretro: Uint8Array | null;
  battery: Uint8Array;
  clock: number;
}

/** After unseen frames, this many whole ones bring the picture back exactly, and let the sound's filters settle. */
export const SETTLING_FRAMES = 8;

/** A console with a cartridge in it. It keeps no history: `Timeline` records what is done to it. */
export class Emulator {
  /** Writes to make in the middle of the next frame, which then runs on the instrumented core. */
  pending: InsideChange[] = [];
  /** Hears of the frames that run on the instrumented core. */
  watcher: Watcher | undefined;
  #instance: HookedInstance;
  #instrumented: (HookedInstance & { tracer: Tracer }) | undefined;
  #bus: Bus | undefined;
  /** Of a moment in the middle of the next frame, which readers see until anything else happens. */
  #frozenBus: Bus | undefined;
  #frozenFrom: Snapshot | undefined;
  #mods = NO_MODS;
  #image: RomImage | undefined;
  /** Of each cheat that has any. */
  #effects: Effect[][] = [];
  #caveats: Caveat[] = [];
  /** From an unseen frame until enough whole ones have followed. `picture` is the last true one. */
  #unsettled: { picture: Picture; framesLeft: number } | undefined;
  /** What a core leaves out of an unseen frame is known only for the platform's own options. */
  readonly hasStockOptions: boolean;

  static async boot(platform: Platform, binary: CoreBinary, cartridge: Cartridge): Promise<Emulator> {
    const [plain, { access }] = await Promise.all([
      bootWithQuirks(platform, binary, cartridge, {
        bus: () => emulator.bus,
        tell: (caveat) => emulator.#caveats.push(caveat),
      }),
      platform.access(),
    ]);
    const emulator: Emulator = new Emulator(platform, access, plain, binary, cartridge);
    plain.hooks.powerOn?.();
    return emulator;
  }

  private constructor(
    readonly platform: Platform,
    readonly access: Access,
    private readonly plain: HookedInstance,
    private readonly binary: CoreBinary,
    private readonly cartridge: Cartridge,
  ) {
    this.#instance = plain;
    this.hasStockOptions = Object.entries(cartridge.coreOptions).every(
      ([name, value]) => isOwnOption(name) || platform.coreOptions[name] === value,
    );
  }

  get core(): Core {
    return this.#instance.core;
  }

  /** The one that `bus` is in, which is not `core` in the middle of a frame. */
  get shownCore(): Core {
    return this.isFrozen ? this.#withTracer.core : this.core;
  }

  /** The file, which no edit or cheat changes. */
  get rom(): Uint8Array {
    return this.cartridge.bytes;
  }

  /** The ROM as the game reads it. */
  get image(): RomImage {
    this.#image ??= new RomImage(this.rom, this.#mods, this.platform.core);
    return this.#image;
  }

  get mods(): Mods {
    return this.#mods;
  }

  modify(mods: Mods): void {
    if (mods === this.#mods) return;
    const before = this.image;
    this.assume(mods);
    this.image.replace(before, this.platform, this.core);
  }

  /** A snapshot holds the ROM as its mods left it. This says which those were, for one that is restored. */
  assume(mods: Mods): void {
    if (mods === this.#mods) return;
    [this.#mods, this.#image] = [mods, undefined];
    this.#effects = mods.cheats.map(({ effects }) => effects).filter(({ length }) => length > 0);
    this.renewBus();
  }

  /** For an action that replaces the whole machine with one that has no mods. */
  keepingMods(action: () => void): void {
    const mods = this.#mods;
    this.assume(NO_MODS);
    action();
    this.modify(mods);
  }

  /** Makes the cheats' writes. Every frame ends with this. */
  runCheats(cheats = this.#effects): void {
    if (cheats.length === 0) return;
    this.renewBus();
    for (const effects of cheats) runEffects(this, this.core.input.pads[0] ?? 0, effects);
    this.renewBus();
  }

  /** Between frames. */
  poke(poke: Poke): void {
    store(this.access, this.core, () => this.bus, poke);
    if (poke.acts) this.renewBus();
  }

  get fingerprint(): string {
    return this.plain.snapshots.fingerprint;
  }

  get fps(): number {
    return this.core.environment.reported.fps;
  }

  get bus(): Bus {
    this.#bus ??= busOf(this.platform, this.core, this.image);
    return this.#frozenBus ?? this.#bus;
  }

  /** Call when the banks may have moved. */
  renewBus(): void {
    this.#bus = undefined;
    this.#frozenBus = undefined;
  }

  async loadTracer(): Promise<Tracer> {
    if (!this.#instrumented) {
      const { Tracer, instrumentedBinary, instrumentationOf } = await import("./instrumented-core.ts");
      const instrumentation = await instrumentationOf(this.platform);
      const instance = await bootWithQuirks(
        this.platform,
        await instrumentedBinary(this.platform.core.name, this.binary, instrumentation),
        this.cartridge,
        { bus: () => this.bus, tell: (caveat) => this.#caveats.push(caveat) },
      );
      this.#instrumented = { ...instance, tracer: new Tracer(instance.core, instrumentation) };
    }
    return this.#instrumented.tracer;
  }

  /** Moves the machine, as it is, to the instrumented core or back. */
  useInstrumented(isWanted: boolean): void {
    const instance = isWanted ? this.#withTracer : this.plain;
    if (instance !== this.#instance) instance.snapshots.restore(this.snapshot());
    this.#instance = instance;
    this.renewBus();
  }

  /** Runs the next frame on the instrumented core up to an instruction, and gives the bus there, or undefined if it has fewer. */
  freezeAt(instruction: number): Bus | undefined {
    // Nothing has happened to a machine that is still frozen, so a step costs no new snapshot.
    const start = (this.isFrozen && this.#frozenFrom) || this.snapshot();
    this.#frozenFrom = start;
    this.useInstrumented(false);
    const { core, snapshots, tracer } = this.#withTracer;
    snapshots.restore(start);
    const ending = tracer.runFrame({}, [...this.#callbacks(), { instruction, run: () => tracer.freeze() }]);
    return ending === "frozen" ? busOf(this.platform, core, this.image) : undefined;
  }

  /** Runs the next frame on the instrumented core alone, which `watch` is given. The machine stays where it is. */
  previewFrame(watch: (core: Core, bus: () => Bus) => Watcher): void {
    const { core, snapshots, tracer } = this.#withTracer;
    snapshots.restore(this.snapshot());
    tracer.runFrame(
      watch(core, () => busOf(this.platform, core, this.image)),
      this.#callbacks(),
    );
  }

  /** False for a copy, and for the ROM file. */
  isInHeap({ buffer }: Uint8Array): boolean {
    return [this.plain, this.#instrumented].some((instance) => instance?.core.heap.bytes.buffer === buffer);
  }

  get isFrozen(): boolean {
    return this.#frozenBus !== undefined;
  }

  showFrozen(bus: Bus): void {
    this.#frozenBus = bus;
  }

  get isSettled(): boolean {
    return this.#unsettled === undefined;
  }

  /**
   * Says whether the game read a controller in the frame. `ahead` promises that many more frames before anyone
   * needs the picture, the sound or a snapshot. With enough of them, this one is not drawn or sounded.
   */
  runFrame(ahead = 0): boolean {
    const isUnseen = ahead >= SETTLING_FRAMES && this.hasStockOptions && !this.core.onAudio;
    if (isUnseen) this.#unsettled = { picture: this.picture(), framesLeft: SETTLING_FRAMES };
    else if (this.#unsettled && --this.#unsettled.framesLeft === 0) this.#unsettled = undefined;
    const polled = this.#runCore(isUnseen);
    this.runCheats();
    return polled;
  }

  #runCore(isUnseen: boolean): boolean {
    this.renewBus();
    this.#caveats.length = 0;
    const wasPlain = this.#instance === this.plain;
    if (wasPlain && this.pending.length === 0) return this.core.run(isUnseen);
    const { onAudio } = this.core;
    this.useInstrumented(true);
    if (wasPlain) this.core.onAudio = onAudio;
    const polled = this.#withTracer.tracer.runFrame(this.watcher ?? {}, this.#callbacks());
    this.pending = [];
    if (wasPlain) this.core.onAudio = undefined;
    this.useInstrumented(!wasPlain);
    return polled === true;
  }

  get #withTracer(): HookedInstance & { tracer: Tracer } {
    if (!this.#instrumented) throw new Error("The instrumented core has not been loaded.");
    return this.#instrumented;
  }

  #callbacks(): InstructionCallback[] {
    const { core, tracer } = this.#withTracer;
    const bus = () => busOf(this.platform, core, this.image);
    const writes = this.pending.map(({ instruction, registers = {}, poke }) => ({
      instruction,
      run: () => {
        for (const [name, value] of Object.entries(registers)) tracer.setRegister(name, value);
        if (poke) tracer.unwatched(() => store(this.access, core, bus, poke, tracer.cpu));
      },
    }));
    return [...writes, ...(this.watcher?.callbacks?.() ?? [])];
  }

  hold(held: Held): void {
    this.core.hold(toCoreInput(this.platform, held));
  }

  picture(): Picture {
    if (this.#unsettled) return this.#unsettled.picture;
    const { frameBuffer, heap, environment } = this.core;
    const { width, height } = this.platform.screen;
    if (!frameBuffer) return blankPicture(width, height);
    return readPicture(heap.bytes.buffer, frameBuffer, environment.reported.pixelFormat);
  }

  pressReset(): void {
    this.renewBus();
    this.#caveats.length = 0;
    this.core.reset();
    this.#instance.hooks.afterReset?.();
  }

  /** What did not go as on the console in the frame, or the reset, that has just been made. */
  takeCaveats(): Caveat[] {
    return this.#caveats.splice(0);
  }

  /** What would already have ended the game on a console. */
  pastCrash(): Caveat | undefined {
    return this.#instance.hooks.pastCrash?.();
  }

  /** For a result that counts the lag in frames that have just run. */
  lagCaveats(): Caveat[] {
    const message = this.#instance.hooks.doubtLag?.();
    return message === undefined ? [] : [{ kind: "lagFrames", nature: "fact", message }];
  }

  /** Only the battery and the clock live through it. */
  powerCycle({ keepsAll = true } = {}): void {
    const { clock } = this.core;
    const battery = keepsAll ? this.readBattery() : splitSave(this.readBattery()).main;
    this.keepingMods(() => this.powerOn({ battery, clock }));
  }

  readBattery(): Uint8Array {
    return batteryOf(this.platform).read(this.core, this.rom, this.image.bytes);
  }

  /** Changes only when the battery is written. It is for comparing, and cannot be loaded. */
  saveData(): Uint8Array {
    return saveDataOf(this.platform, this.readBattery());
  }

  writeBattery(file: Uint8Array): string[] {
    this.renewBus();
    return batteryOf(this.platform).write(this.core, this.rom, file);
  }

  snapshot(): Snapshot {
    return this.#instance.snapshots.take();
  }

  restore(snapshot = this.#instance.snapshots.atBoot): void {
    this.renewBus();
    this.pending = [];
    this.#unsettled = undefined;
    this.#caveats.length = 0;
    this.#instance.snapshots.restore(snapshot);
  }

  /** A state holds no mods. Serializing disturbs some cores, so the machine is put back from a snapshot. */
  saveState(): { portable: PortableState; exact: Snapshot } {
    const [mods, before] = [this.#mods, this.snapshot()];
    this.modify(NO_MODS);
    const exact = mods === NO_MODS ? before : this.snapshot();
    const battery = this.readBattery();
    const libretro = exact.frameBuffer ? this.core.serialize() : null;
    this.#instance.snapshots.restore(before);
    this.assume(mods);
    return { portable: { libretro, battery, clock: exact.clock }, exact };
  }

  /** Far cheaper than a snapshot, where the platform says that its core's states are exact. */
  lightState(): PortableState {
    return { libretro: this.core.serialize(), battery: new Uint8Array(), clock: this.core.clock };
  }

  loadLightState({ libretro, clock }: PortableState): void {
    this.pending = [];
    this.#unsettled = undefined;
    // Cores finish setting themselves up in their first frame.
    if (!this.core.frameBuffer) this.runFrame();
    this.renewBus();
    if (!libretro || !this.core.unserialize(libretro)) throw new Error("The core refused its own state.");
    this.core.clock = clock;
  }

  /** Starts from power-on, so that what follows depends on the state alone. */
  loadPortableState(state: PortableState): void {
    this.powerOn(state);
    if (!state.libretro) return;
    // Cores finish setting themselves up in their first frame.
    this.runFrame();
    this.core.clock = state.clock;
    if (state.battery.length > 0) this.writeBattery(state.battery);
    if (!this.core.unserialize(state.libretro)) {
      throw new CallError(`${this.platform.core.libraryName} refused the state: it does not fit this ROM.`);
    }
    this.renewBus();
  }

  /** Returns notes on what the ROM needs and will not get, and on how the battery save fitted. */
  powerOn({ battery, clock }: Pick<PortableState, "battery" | "clock">): string[] {
    this.restore();
    this.assume(NO_MODS);
    this.core.clock = clock;
    const notes = this.#instance.hooks.powerOn?.() ?? [];
    return battery.length > 0 ? [...notes, ...this.writeBattery(battery)] : notes;
  }
}
