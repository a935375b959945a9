import type { HeaderField } from "../contract/rom-layout.ts";
import { fieldsFrom, text } from "../shared/header-fields.ts";
import { findHeader } from "./header.ts";

export function headerFields(rom: Uint8Array): HeaderField[] {
  const header = findHeader(rom);
  if (!header) return [];
  return fieldsFrom(header.fields.byteOffset - rom.byteOffset, {
    title: text(21),
    "speed and map mode": 1,
    "cartridge type": 1,
    "ROM size": 1,
    "RAM size": 1,
    region: 1,
    maker: 1,
    version: 1,
    complement: 2,
    checksum: 2,
  });
}
