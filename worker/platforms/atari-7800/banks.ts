import { BANK_SIZE } from "./a78.ts";

/** ProSystem's `cartridge_type`. */
export const Scheme = {
  FLAT: 0,
  SUPER_GAME: 1,
  SUPER_GAME_LARGE: 2,
  SUPER_GAME_RAM: 3,
  SUPER_GAME_ROM: 4,
  ABSOLUTE: 5,
  ACTIVISION: 6,
  SOUPER: 7,
} as const;

export const HALF_BANK = BANK_SIZE / 2;

/** Returns the banks at $4000, $8000 and $C000. */
function banksOf(scheme: number, size: number, current: number): (number | undefined)[] {
  // A 64 KB SuperGame cartridge ignores the top bit of a bank number.
  const mask = size <= 0x10000 ? 3 : 0xff;
  switch (scheme) {
    case Scheme.SUPER_GAME_LARGE:
      return [0, current, 8];
    case Scheme.ABSOLUTE:
      return [current, 2, 3];
    case Scheme.SOUPER:
      return [undefined, current, 31];
    default:
      return [scheme === Scheme.SUPER_GAME_ROM ? 6 & mask : undefined, current & mask, 7 & mask];
  }
}

/** Returns the offset that is mapped at an address, if any, in a cartridge of `size` bytes. */
export function cartridgeOffset(
  scheme: number,
  size: number,
  bank: number,
  address: number,
): number | undefined {
  if (scheme === Scheme.FLAT) return address + size >= 0x10000 ? address + size - 0x10000 : undefined;
  if (scheme === Scheme.ACTIVISION) {
    const half = [13, 12, 15, bank * 2, bank * 2 + 1, 14][Math.floor(address / HALF_BANK) - 2];
    return half === undefined ? undefined : half * HALF_BANK + (address % HALF_BANK);
  }
  const mapped = banksOf(scheme, size, bank)[Math.floor(address / BANK_SIZE) - 1];
  return mapped === undefined ? undefined : mapped * BANK_SIZE + (address % BANK_SIZE);
}
