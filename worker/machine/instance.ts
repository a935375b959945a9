import { Device } from "../libretro/api.ts";
import { Core } from "../libretro/core.ts";
import type { CoreBinary } from "../libretro/runtime.ts";
import { Snapshots } from "../libretro/snapshots.ts";
import { Bus } from "../memory/bus.ts";
import type { Region } from "../memory/map.ts";
import type { Platform } from "../platforms/platform.ts";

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
  const core = await Core.boot(platform.core, binary, { bytes, extension, options, devices });
  return { core, snapshots: new Snapshots(core) };
}

/** With the banks as they are now. */
export function busOf(platform: Platform, core: Core, file: Uint8Array): Bus {
  const rom: Region = { name: "rom", description: "The ROM file", kind: "rom", bytes: file };
  const { regions, locate } = platform.memory(core, rom);
  return new Bus({ regions: [...regions, rom], locate }, platform.cpu);
}
