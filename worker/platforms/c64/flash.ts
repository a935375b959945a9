/**
 * The writable memory of an EasyFlash or a GMod2, as one array: the flash behind ROML, and then an EasyFlash's flash
 * behind ROMH or a GMod2's EEPROM.
 */
import { concatBytes } from "@noble/hashes/utils.js";
import { holds, viewOf } from "../../base/bytes.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { statics } from "../../cores/vice-x64/layout.json";
import { BLOCK_SIZE, differingBlocks } from "../../formats/saves/changed-blocks.ts";
import { chipsOf, HEADER_SIZE, hardwareType, isCrt, ROML } from "./crt.ts";

const Type = { EASYFLASH: 32, GMOD2: 60 } as const;
const FLASH_SIZE = 0x80000;
const BANK_SIZE = 0x2000;
const ROMH = 0xa000;
const ERASED = 0xff;
const FLASH_CHIP = 2;
export const EEPROM_SIZE = 2048;
/** VICE puts its own flash driver over the one that an EasyFlash image has here. */
const Driver = { START: FLASH_SIZE + 0x1800, END: FLASH_SIZE + 0x1b00 } as const;

const images = new WeakMap<Uint8Array, Uint8Array>();

export function flashKindOf(file: Uint8Array): keyof typeof Type | undefined {
  const type = isCrt(file) && file.length > HEADER_SIZE ? hardwareType(file) : undefined;
  return type === Type.EASYFLASH ? "EASYFLASH" : type === Type.GMOD2 ? "GMOD2" : undefined;
}

/** Returns live views of the two chips. */
export function flashChips({ heap }: Core, rom: Uint8Array): [Uint8Array, Uint8Array] {
  const flashAt = (pointer: number) => heap.span(heap.u32(pointer), FLASH_SIZE);
  return [
    flashAt(statics.roml_banks),
    flashKindOf(rom) === "GMOD2" ? heap.span(statics.m93c86_data, EEPROM_SIZE) : flashAt(statics.romh_banks),
  ];
}

/** Returns the flash as a CRT file initialises it. The result is cached, and must not be changed. */
export function flashOf(crt: Uint8Array): Uint8Array {
  const known = images.get(crt);
  if (known) return known;
  const hasRomh = flashKindOf(crt) === "EASYFLASH";
  const flash = new Uint8Array(FLASH_SIZE + (hasRomh ? FLASH_SIZE : EEPROM_SIZE)).fill(
    ERASED,
    0,
    hasRomh ? undefined : FLASH_SIZE,
  );
  for (const { bank, address, offset, size } of chipsOf(crt)) {
    for (
      let half = 0;
      half * BANK_SIZE < Math.min(size, 2 * BANK_SIZE) && bank * BANK_SIZE < FLASH_SIZE;
      half++
    ) {
      const start = offset + half * BANK_SIZE;
      const chip = hasRomh && (half === 1 || address !== ROML) ? FLASH_SIZE : 0;
      flash.set(crt.subarray(start, Math.min(start + BANK_SIZE, offset + size)), chip + bank * BANK_SIZE);
    }
  }
  images.set(crt, flash);
  return flash;
}

export function writtenBlocks(base: Uint8Array, flash: Uint8Array): number[] {
  const isDriver = (block: number) =>
    block * BLOCK_SIZE >= Driver.START &&
    block * BLOCK_SIZE < Driver.END &&
    holds(base, Driver.START, "eapi");
  return differingBlocks(base, flash).filter((block) => !isDriver(block));
}

/** Writes an EasyFlash image with the header of `rom`, as VICE does. */
export function easyFlashFile(rom: Uint8Array, flash: Uint8Array): Uint8Array {
  const header = rom.slice(0, HEADER_SIZE);
  viewOf(header).setUint32(0x10, HEADER_SIZE);
  const packets = Array.from({ length: FLASH_SIZE / BANK_SIZE }, (_, bank) =>
    [ROML, ROMH].flatMap((address, chip) => {
      const start = chip * FLASH_SIZE + bank * BANK_SIZE;
      const data = flash.subarray(start, start + BANK_SIZE);
      if (data.every((byte) => byte === ERASED)) return [];
      const words = [0, 0x10 + BANK_SIZE, FLASH_CHIP, bank, address, BANK_SIZE];
      return [Uint8Array.of(0x43, 0x48, 0x49, 0x50, ...words.flatMap((word) => [word >> 8, word])), data];
    }),
  );
  return concatBytes(header, ...packets.flat());
}
