import type { Platform } from "./platform.ts";

/** For a run that starts now. One that was recorded, as a replay or a regression file was, keeps its own. */
export async function optionsForNewRun(
  { platform, bytes }: { platform: Platform; bytes: Uint8Array },
  given: Record<string, string> = {},
): Promise<Record<string, string>> {
  return { ...(await platform.quirks?.())?.quirks.defaults?.(bytes, given), ...given };
}
