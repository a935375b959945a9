import { holds } from "../../base/bytes.ts";
import type { CodeLayout, EntryPoint } from "../contract/code-layout.ts";
import { vectorEntries, vectorsOf6502 } from "../shared/vector-entries.ts";
import { type Chip, chipsOf, isCrt, ROML, WINDOW_SIZE } from "./crt.ts";
import { cleanC64 } from "./formats.ts";
import { loadAddress, sysTarget } from "./prg.ts";

/** The KERNAL's vectors for IRQ, BRK and NMI, and the CPU's own, which are RAM once the KERNAL is switched out. */
const RAM_VECTORS = [0x0314, 0x0316, 0x0318, 0xfffa, 0xfffe];
const SIGNATURE = "\xc3\xc2\xcd80";

/** The KERNAL starts a cartridge that has its signature. One without replaces the KERNAL, vectors and all. */
function cartridgeEntries(rom: Uint8Array, chips: Chip[]): EntryPoint[] {
  const signed = chips.find(({ address, offset }) => address === ROML && holds(rom, offset + 4, SIGNATURE));
  const last = chips.at(-1);
  const entries = signed
    ? vectorEntries(rom, signed.offset, ["reset", "nmi"])
    : last
      ? vectorsOf6502(rom, last.offset + last.size)
      : [];
  return entries.map((entry) => {
    const chip = chips.find(
      ({ address, size }) => entry.address >= address && entry.address < address + size,
    );
    return { ...entry, offset: chip && chip.offset + entry.address - chip.address };
  });
}

export function codeLayout(rom: Uint8Array): CodeLayout {
  if (isCrt(rom)) {
    const chips = chipsOf(rom);
    return {
      entries: cartridgeEntries(
        rom,
        chips.filter(({ bank }) => bank === 0),
      ),
      ramVectors: RAM_VECTORS,
      windowSize: chips.some(({ bank }) => bank > 0) ? WINDOW_SIZE : undefined,
    };
  }
  if (cleanC64(rom).extension !== "prg") return { entries: [] };
  const address = sysTarget(rom);
  return {
    entries: [{ name: "start", address: address ?? loadAddress(rom), mayBeUnused: address === undefined }],
    ramVectors: RAM_VECTORS,
  };
}
