import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";
import { isBs93, isLnx } from "./formats.ts";

export function headerFields(rom: Uint8Array): HeaderField[] {
  if (isBs93(rom))
    return fieldsFrom(0, {
      "branch over the header": bytes(2),
      "load address, high byte first": bytes(2),
      "size, high byte first": bytes(2),
      signature: text(4),
    });
  if (!isLnx(rom)) return [];
  return fieldsFrom(0, {
    signature: text(4),
    "block size of bank 0": 2,
    "block size of bank 1": 2,
    "header version": 2,
    title: text(32),
    maker: text(16),
    rotation: 1,
    "use of the AUDIN line": 1,
    EEPROM: 1,
    unused: bytes(3),
  });
}
