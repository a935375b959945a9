import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");

export function probePath(platform) {
  const folder = join(ROOT, "tests/probes", platform);
  return join(
    folder,
    readdirSync(folder).find((file) => /^probe\.(?!s$|ts$)/.test(file)),
  );
}

export function probeRom(platform) {
  return new Uint8Array(readFileSync(probePath(platform)));
}

/** The NES probe with another last byte, which it never reads. */
export const rebuiltProbe = (byte = 1) => probeRom("nes").with(-1, byte);
