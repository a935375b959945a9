import type { CleanRom, Platform } from "./platform.ts";

/**
 * Returns the options for a new run: those that the ROM needs, unless the caller has chosen otherwise. A recorded run
 * keeps the options that it had.
 */
export async function startingOptions(
  { platform, bytes, assumed }: Pick<CleanRom, "bytes" | "assumed"> & { platform: Platform },
  chosen: Record<string, string> = {},
): Promise<{ coreOptions: Record<string, string>; notes: string[] }> {
  const defaults = (await platform.quirks?.())?.quirks.defaults?.(bytes, chosen);
  const isOverruled = Object.keys(chosen).some((name) => assumed?.coreOptions[name] !== undefined);
  return {
    coreOptions: { ...defaults, ...assumed?.coreOptions, ...chosen },
    notes: assumed && !isOverruled ? [assumed.note] : [],
  };
}
