import { Bus } from "../../base/memory/bus.ts";
import type { MemoryMap, Region } from "../../base/memory/map.ts";
import { Device } from "../../cores/libretro/api.ts";
import type { Core } from "../../cores/libretro/core.ts";
import type { CoreBinary } from "../../cores/libretro/runtime.ts";
import { Snapshots } from "../../cores/libretro/snapshots.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import type { RomImage } from "./rom-image.ts";
import { bootCore } from "./stand-in.ts";

export interface Cartridge {
  bytes: Uint8Array;
  extension: string;
  coreOptions: Record<string, string>;
}

/** One booted binary of a core. */
export interface Instance {
  core: Core;
  snapshots: Snapshots;
}

export async function bootInstance(
  platform: Platform,
  binary: CoreBinary,
  { bytes, extension, coreOptions: options }: Cartridge,
): Promise<Instance> {
  const devices = platform.ports.map(({ device }) => device ?? Device.JOYPAD);
  const core = await bootCore(platform, binary, { bytes, extension, options, devices });
  return { core, snapshots: new Snapshots(core) };
}

/** With the banks as they are now. */
export function busOf(platform: Platform, core: Core, image: RomImage): Bus {
  const rom: Region = { name: "rom", description: "The ROM file", kind: "rom", bytes: image.bytes };
  const { regions, locate } = platform.memory(core, rom);
  const seen = image.intercepted.size > 0 ? throughCodes(locate, rom, image) : locate;
  return new Bus({ regions: [...regions, rom], locate: seen }, platform.cpu);
}

/** An intercepted code shows at its own address, and not wherever else the same byte of ROM is mapped. */
function throughCodes(locate: MemoryMap["locate"], rom: Region, image: RomImage): MemoryMap["locate"] {
  return (address) => {
    const [found, code] = [locate(address), image.intercepted.get(address)];
    if (!code || !("region" in found) || found.region !== rom) return found;
    if (code.compare !== undefined && code.compare !== rom.bytes[found.offset]) return found;
    return { region: { ...rom, bytes: image.filledWith(code.value) }, offset: found.offset };
  };
}
