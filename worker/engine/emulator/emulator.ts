import type { Bus } from "../../base/memory/bus.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { readPicture } from "../../cores/libretro/frame-buffer.ts";
import type { CoreBinary } from "../../cores/libretro/runtime.ts";
import type { Snapshot } from "../../cores/libretro/snapshots.ts";
import type { Effect } from "../../formats/cheats/effect.ts";
import { blankPicture, type Picture } from "../../formats/pictures/picture.ts";
import type { Access } from "../../platforms/contract/access.ts";
import { batteryOf, saveDataOf } from "../../platforms/contract/battery.ts";
import { type Held, toCoreInput } from "../../platforms/contract/controls.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { type Caveat, isOwnOption } from "../../platforms/contract/quirks.ts";
import type { Poke } from "../journal/journal.ts";
import { type Mods, NO_MODS } from "../journal/mods.ts";
import type { PortableState } from "../journal/state-file.ts";
import { DebugSession } from "./debug-session.ts";
import { Instance, type InstanceHost, type RomToBoot } from "./instance.ts";
import type { LinePrinter } from "./line-printer.ts";
import { RomImage } from "./rom-image.ts";
import { runEffects } from "./run-effects.ts";
import { store } from "./store.ts";
/**
 * An unseen frame is not drawn or sounded. This many whole ones then restore the picture and settle the sound's
 * filters.
 */
export const SETTLING_FRAMES = 8;

/** A console with a cartridge in it. It keeps no history: `Timeline` records what is done to it. */
export class Emulator {
  /** What a core leaves out of an unseen frame is known only for the platform's own options. */
  readonly hasStockOptions: boolean;
  /** It has the lines of the frame that is running, is frozen, or ran last. */
  printer: LinePrinter;
  #mods = NO_MODS;
  #image: RomImage | undefined;
  #cheatEffects: Effect[][] = [];
  #caveats: Caveat[] = [];
  /** Set from an unseen frame until enough whole ones have followed. `picture` is the last true one. */
  #unsettled: { picture: Picture; framesLeft: number } | undefined;

  static async boot(platform: Platform, binary: CoreBinary, cartridge: RomToBoot): Promise<Emulator> {
    const host: InstanceHost = {
      platform,
      cartridge,
      image: () => emulator.image,
      tell: (caveat) => emulator.#caveats.push(caveat),
      printsWith: (printer) => {
        emulator.printer = printer;
      },
    };
    const [plain, { access }] = await Promise.all([Instance.boot(host, binary), platform.access()]);
    const debug = new DebugSession(plain, access, async (purpose) =>
      (await import("./instrumented-core.ts")).bootInstrumented(host, binary, purpose),
    );
    const emulator: Emulator = new Emulator(platform, access, binary, cartridge, plain, debug);
    plain.hooks.powerOn?.();
    return emulator;
  }

  private constructor(
    readonly platform: Platform,
    readonly access: Access,
    private readonly binary: CoreBinary,
    private readonly cartridge: RomToBoot,
    private readonly plain: Instance,
    readonly debug: DebugSession,
  ) {
    this.printer = plain.printer;
    this.hasStockOptions = Object.entries(cartridge.coreOptions).every(
      ([name, value]) => isOwnOption(name) || platform.coreOptions[name] === value,
    );
  }

  /** Boots a second console of this kind. */
  bootAnother(cartridge: RomToBoot): Promise<Emulator> {
    return Emulator.boot(this.platform, this.binary, cartridge);
  }

  get core(): Core {
    return this.debug.current.core;
  }

  /** The memory as it is now, which is inside a frame while the debugger stands there. */
  get bus(): Bus {
    return this.debug.shown.bus;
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

  get fingerprint(): string {
    return this.plain.snapshots.fingerprint;
  }

  get fps(): number {
    return this.core.environment.reported.fps;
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
    this.#caveats.length = 0;
    const polled = this.debug.runFrame(isUnseen);
    this.runCheats();
    return polled;
  }

  /** Returns what did not go as on a console in the last frame or reset. */
  takeCaveats(): Caveat[] {
    return this.#caveats.splice(0);
  }

  picture(): Picture {
    if (this.#unsettled) return this.#unsettled.picture;
    const { frameBuffer, heap, environment } = this.core;
    const { width, height } = this.platform.screen;
    if (!frameBuffer) return blankPicture(width, height);
    return readPicture(heap.bytes.buffer, frameBuffer, environment.reported.pixelFormat);
  }

  hold(held: Held): void {
    this.core.hold(toCoreInput(this.platform, held));
  }

  /** Writes between frames. */
  poke(poke: Poke): void {
    store(this.access, this.debug.current, poke);
  }

  /** Replaces the ROM's edits and the cheats. */
  modify(mods: Mods): void {
    if (mods === this.#mods) return;
    const before = this.image;
    this.#setMods(mods);
    this.image.replace(before, this.platform, this.core);
    this.core.revision++;
  }

  /** Makes the cheats' writes. Every frame ends with this. */
  runCheats(cheats = this.#cheatEffects): void {
    if (cheats.length === 0) return;
    this.core.revision++;
    for (const effects of cheats) runEffects(this, this.core.input.pads[0] ?? 0, effects);
    this.core.revision++;
  }

  pressReset(): void {
    this.#caveats.length = 0;
    this.core.reset();
    this.debug.current.hooks.afterReset?.();
  }

  /** Returns notes on what the ROM needs and will not get, and on how the battery save fitted. */
  powerOn({ battery, clock }: Pick<PortableState, "battery" | "clock">): string[] {
    const { snapshots, hooks } = this.debug.current;
    this.restore(snapshots.atBoot, NO_MODS);
    this.core.clock = clock;
    const notes = hooks.powerOn?.() ?? [];
    this.core.revision++;
    return battery.length > 0 ? [...notes, ...this.writeBattery(battery)] : notes;
  }

  readBattery(): Uint8Array {
    return batteryOf(this.platform).read(this.core, this.rom, this.image.bytes);
  }

  /** Returns bytes that change only when the battery RAM is written. They are for comparing, and cannot be loaded. */
  saveData(): Uint8Array {
    return saveDataOf(this.platform, this.readBattery());
  }

  writeBattery(file: Uint8Array): string[] {
    this.core.revision++;
    return batteryOf(this.platform).write(this.core, this.rom, file);
  }

  snapshot(): Snapshot {
    return this.debug.current.snapshots.take();
  }

  /** A snapshot holds the ROM as its mods left it, so `mods` must be the ones that it was taken with. */
  restore(snapshot = this.plain.snapshots.atBoot, mods = this.#mods): void {
    this.#forgetFrame();
    this.debug.current.snapshots.restore(snapshot);
    this.#setMods(mods);
  }

  /** A state holds no mods and no half-printed message. Serializing disturbs some cores, so the machine is put back from a snapshot. */
  saveState(): { portable: PortableState; exact: Snapshot } {
    const [mods, before] = [this.#mods, this.snapshot()];
    this.modify(NO_MODS);
    const { printState: _, ...exact } = mods === NO_MODS ? before : this.snapshot();
    const battery = this.readBattery();
    const libretro = exact.frameBuffer ? this.core.serialize() : null;
    this.debug.current.snapshots.restore(before);
    this.#setMods(mods);
    return { portable: { libretro, battery, clock: exact.clock }, exact };
  }

  /** Loads a core's own state, or returns false. A frame must have run first, because cores finish setting up in it. */
  unserialize(libretro: Uint8Array, clock: number, battery?: Uint8Array): boolean {
    this.#forgetFrame();
    this.core.clock = clock;
    if (battery?.length) this.writeBattery(battery);
    return this.core.unserialize(libretro);
  }

  #setMods(mods: Mods): void {
    if (mods === this.#mods) return;
    [this.#mods, this.#image] = [mods, undefined];
    this.#cheatEffects = mods.cheats.map(({ effects }) => effects).filter(({ length }) => length > 0);
  }

  /** Drops the pending writes, the held picture and the caveats of the moment that is being left. */
  #forgetFrame(): void {
    this.debug.pending = [];
    this.#unsettled = undefined;
    this.#caveats.length = 0;
  }
}
