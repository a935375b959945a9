import type { AddressMap } from "../contract/address-map.ts";
import { withinFile } from "../shared/address-maps.ts";
import { Field, findHeader, hasCoprocessor } from "./header.ts";

/** The most ROM that a plain map holds, and the address line that selects the banks from $40 and $C0. */
const WINDOW = 0x400000;
const [HALF_BANK, FAST_BANKS] = [0x8000, 0x800000];
/** Banks $7E and $7F have this value in their top seven bits. */
const WORK_RAM = 0x3f;

export function addressMap(rom: Uint8Array): AddressMap {
  const { isLoRom = true, fields } = findHeader(rom) ?? {};
  const isPlain = !hasCoprocessor(fields?.[Field.CHIPS] ?? 0);
  const inFirst4Mb = (address: number) => {
    if (!isLoRom) return address % WINDOW;
    // From bank $40 on, a coprocessor has its own layout, and the lower halves can be save RAM.
    if (address & WINDOW && !(isPlain && address & HALF_BANK)) return undefined;
    return ((address >> 16) & 0x7f) * HALF_BANK + (address % HALF_BANK);
  };
  return withinFile({
    start: 0,
    end: rom.length,
    bankSize: isLoRom ? HALF_BANK : 2 * HALF_BANK,
    mirrorLines: 0xe00000 | HALF_BANK,
    hasLongAddresses: true,
    isRom: (address) => address >> 17 !== WORK_RAM && (address & (WINDOW | HALF_BANK)) !== 0,
    offsetOf(address) {
      const offset = inFirst4Mb(address);
      // An extended map has the rest of its ROM in the slow banks.
      const isExtension = rom.length > WINDOW && address < FAST_BANKS && (isPlain || !isLoRom);
      return offset !== undefined && isExtension ? offset + WINDOW : offset;
    },
    addressOf(offset) {
      if (!isLoRom) return offset < WINDOW ? FAST_BANKS + WINDOW + offset : offset;
      return ((((offset >> 15) ^ 0x80) & 0xff) << 16) + HALF_BANK + (offset % HALF_BANK);
    },
    bankOf: (_offset, address) => (address === undefined ? undefined : address >> 16),
  });
}
