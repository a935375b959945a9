import type { CleanRom, Platform } from "./platform.ts";

/**
 * The options of a run that starts now: what the ROM needs, unless the caller has chosen otherwise. A run that was
 * recorded keeps its own.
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
