import type { CoreBinary } from "../../cores/libretro/runtime.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { type Console, type Hooks, isOwnOption } from "../../platforms/contract/quirks.ts";
import { bootInstance, type Cartridge, type Instance } from "./instance.ts";

export interface HookedInstance extends Instance {
  hooks: Hooks;
}

/** The hooks come after the heap that snapshots are compared with, so romtab's own options change no fingerprint. */
export async function bootWithQuirks(
  platform: Platform,
  binary: CoreBinary,
  cartridge: Cartridge,
  host: Pick<Console, "bus" | "tell">,
): Promise<HookedInstance> {
  const { quirks } = (await platform.quirks?.()) ?? {};
  const { bytes: rom, coreOptions: options } = cartridge;
  // Those of `Platform.standIn` take effect as the core loads the ROM.
  const isForHooks = (name: string) => isOwnOption(name) && !name.startsWith("romtab_load_");
  const ofKind = (forHooks: boolean) =>
    Object.fromEntries(Object.entries(options).filter(([name]) => isForHooks(name) === forHooks));
  const instance = await bootInstance(platform, binary, {
    ...cartridge,
    extension: quirks?.extension?.(options) ?? cartridge.extension,
    coreOptions: ofKind(false),
  });
  const { core } = instance;
  core.addOptions(quirks?.options ?? {}, ofKind(true));
  const hooks = quirks?.attach({ core, rom, options, ...host }) ?? {};
  core.hooks = hooks;
  return { ...instance, hooks };
}
