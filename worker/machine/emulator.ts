import { CallError } from "../calls/errors.ts";
import { Device } from "../libretro/api.ts";
import { Core } from "../libretro/core.ts";
import type { CoreBinary } from "../libretro/runtime.ts";
import { type Snapshot, Snapshots } from "../libretro/snapshots.ts";
import { Bus } from "../memory/bus.ts";
import type { Region } from "../memory/map.ts";
import { plainBattery } from "../platforms/battery.ts";
import { type Held, toCoreInput } from "../platforms/controls.ts";
import type { Platform } from "../platforms/platform.ts";
import { blankPicture, type Picture, readPicture } from "../video/picture.ts";

export interface Cartridge {
  bytes: Uint8Array;
  extension: string;
  coreOptions: Record<string, string>;
}

/** A machine's moment, in the form that any revision of its game can load. */
export interface PortableState {
  /** The core's own `retro_serialize`. Null before the first frame, where several cores restore wrongly. */
  libretro: Uint8Array | null;
  battery: Uint8Array;
  clock: number;
}

/** A console with a cartridge in it. It keeps no history: `Timeline` records what is done to it. */
export class Emulator {
  readonly #snapshots: Snapshots;
  #bus: Bus | undefined;

  static async boot(platform: Platform, binary: CoreBinary, cartridge: Cartridge): Promise<Emulator> {
    const { bytes, extension, coreOptions: options } = cartridge;
    const devices = platform.ports.map(({ device }) => device ?? Device.JOYPAD);
    const core = await Core.boot(platform.core, binary, { bytes, extension, options, devices });
    return new Emulator(platform, core, bytes);
  }

  private constructor(
    readonly platform: Platform,
    readonly core: Core,
    readonly rom: Uint8Array,
  ) {
    this.#snapshots = new Snapshots(core);
  }

  get fingerprint(): string {
    return this.#snapshots.fingerprint;
  }

  get fps(): number {
    return this.core.environment.reported.fps;
  }

  get bus(): Bus {
    if (!this.#bus) {
      const rom: Region = { name: "rom", description: "The ROM file", kind: "rom", bytes: this.rom };
      const { regions, locate } = this.platform.memory(this.core, rom);
      this.#bus = new Bus({ regions: [...regions, rom], locate }, this.platform.cpu);
    }
    return this.#bus;
  }

  /** Says whether the game read a controller in the frame. */
  runFrame(): boolean {
    this.#bus = undefined;
    return this.core.run();
  }

  hold(held: Held): void {
    this.core.hold(toCoreInput(this.platform, held));
  }

  picture(): Picture {
    const { frameBuffer, heap, environment } = this.core;
    const { width, height } = this.platform.screen;
    if (!frameBuffer) return blankPicture(width, height);
    return readPicture(heap.bytes.buffer, frameBuffer, environment.reported.pixelFormat);
  }

  pressReset(): void {
    this.#bus = undefined;
    this.core.reset();
  }

  /** Only the battery and the clock live through it. */
  powerCycle(): void {
    const { clock } = this.core;
    this.powerOn({ battery: this.readBattery(), clock });
  }

  readBattery(): Uint8Array {
    return (this.platform.battery ?? plainBattery).read(this.core, this.rom);
  }

  writeBattery(file: Uint8Array): string[] {
    this.#bus = undefined;
    return (this.platform.battery ?? plainBattery).write(this.core, this.rom, file);
  }

  snapshot(): Snapshot {
    return this.#snapshots.take();
  }

  restore(snapshot = this.#snapshots.atBoot): void {
    this.#bus = undefined;
    this.#snapshots.restore(snapshot);
  }

  /** Serializing disturbs some cores, so the machine is put back from the snapshot, which is returned too. */
  saveState(): { portable: PortableState; exact: Snapshot } {
    const exact = this.snapshot();
    const battery = this.readBattery();
    const libretro = exact.frameBuffer ? this.core.serialize() : null;
    this.restore(exact);
    return { portable: { libretro, battery, clock: exact.clock }, exact };
  }

  /** Far cheaper than a snapshot, where the platform says that its core's states are exact. */
  lightState(): PortableState {
    return { libretro: this.core.serialize(), battery: new Uint8Array(), clock: this.core.clock };
  }

  loadLightState({ libretro, clock }: PortableState): void {
    // Cores finish setting themselves up in their first frame.
    if (!this.core.frameBuffer) this.runFrame();
    this.#bus = undefined;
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
    this.#bus = undefined;
  }

  /** Returns notes on how the battery save fitted. */
  powerOn({ battery, clock }: Pick<PortableState, "battery" | "clock">): string[] {
    this.restore();
    this.core.clock = clock;
    return battery.length > 0 ? this.writeBattery(battery) : [];
  }
}
