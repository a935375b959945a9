import { Bus } from "../../base/memory/bus.ts";
import type { MemoryMap, Region } from "../../base/memory/map.ts";
import { Device } from "../../cores/libretro/api.ts";
import type { Core, Game } from "../../cores/libretro/core.ts";
import type { CoreBinary } from "../../cores/libretro/runtime.ts";
import { Snapshots } from "../../cores/libretro/snapshots.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { type Caveat, type Hooks, isOwnOption } from "../../platforms/contract/quirks.ts";
import { bootCore } from "./boot-core.ts";
import { characterPort, LinePrinter } from "./line-printer.ts";
import type { RomImage } from "./rom-image.ts";

export interface RomToBoot {
  bytes: Uint8Array;
  extension: string;
  coreOptions: Record<string, string>;
  companions?: Game["companions"];
}

/** What the plain and the instrumented instance of one emulator share. */
export interface InstanceHost {
  platform: Platform;
  cartridge: RomToBoot;
  image(): RomImage;
  tell(caveat: Caveat): void;
  /** Each frame starts with this, on whichever instance runs it. */
  printsWith(printer: LinePrinter): void;
}

/** Options named `romtab_load_` are not for the hooks: `Platform.loadOverrides` applies them as the core loads the ROM. */
const isForHooks = (name: string) => isOwnOption(name) && !name.startsWith("romtab_load_");

/** One booted binary of a core, with its platform's quirks attached. */
export class Instance {
  readonly snapshots: Snapshots;
  readonly printer: LinePrinter;
  hooks: Hooks = {};
  #cached: { revision: number; image: RomImage; bus: Bus } | undefined;

  static async boot(host: InstanceHost, binary: CoreBinary): Promise<Instance> {
    const { platform, cartridge, tell } = host;
    const [{ quirks } = {}, { messages = characterPort } = {}] = await Promise.all([
      platform.quirks?.(),
      platform.messages?.(),
    ]);
    const { bytes, coreOptions: options } = cartridge;
    const ofKind = (forHooks: boolean) =>
      Object.fromEntries(Object.entries(options).filter(([name]) => isForHooks(name) === forHooks));
    const core = await bootCore(platform, binary, {
      bytes,
      extension: quirks?.extension?.(options) ?? cartridge.extension,
      companions: cartridge.companions,
      options: ofKind(false),
      devices: platform.ports.map(({ device }) => device ?? Device.JOYPAD),
    });
    // Snapshots take their baseline before the hooks are attached, so romtab's own options change no fingerprint.
    const instance = new Instance(host, core);
    core.addOptions(quirks?.options ?? {}, ofKind(true));
    instance.hooks = quirks?.attach({ core, rom: bytes, options, tell, bus: () => instance.bus }) ?? {};
    const { hooks, printer } = instance;
    const channels = messages(printer);
    core.hooks = {
      ...hooks,
      printed: channels.printed,
      beforeFrame() {
        host.printsWith(printer);
        printer.startFrame();
        channels.beforeFrame?.();
        hooks.beforeFrame?.();
      },
    };
    return instance;
  }

  private constructor(
    private readonly host: InstanceHost,
    readonly core: Core,
  ) {
    this.snapshots = new Snapshots(core);
    this.printer = new LinePrinter(core, () => this.bus);
  }

  /**
   * The memory as it is now. Regions can move or grow, so it is built again whenever the core or the ROM may have
   * changed.
   */
  get bus(): Bus {
    const [{ revision }, image] = [this.core, this.host.image()];
    if (this.#cached?.revision !== revision || this.#cached.image !== image)
      this.#cached = { revision, image, bus: busOf(this.host.platform, this.core, image) };
    return this.#cached.bus;
  }
}

function busOf(platform: Platform, core: Core, image: RomImage): Bus {
  const rom: Region = { name: "rom", description: "The ROM file", kind: "rom", bytes: image.bytes };
  const { regions, locate } = platform.cpus[0].memory(core, rom);
  const seen = image.intercepted.size > 0 ? throughCodes(locate, rom, image) : locate;
  return new Bus({ regions: [...regions, rom], locate: seen }, platform.cpus[0]);
}

/** An intercepted cheat code shows only at its own address, and not at other mirrors of the same byte of ROM. */
function throughCodes(locate: MemoryMap["locate"], rom: Region, image: RomImage): MemoryMap["locate"] {
  return (address) => {
    const [found, code] = [locate(address), image.intercepted.get(address)];
    if (!code || !("region" in found) || found.region !== rom) return found;
    if (code.compare !== undefined && code.compare !== rom.bytes[found.offset]) return found;
    return { region: { ...rom, bytes: image.filledWith(code.value) }, offset: found.offset };
  };
}
