import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";
import { headerOffset } from "./header.ts";

export function headerFields(rom: Uint8Array): HeaderField[] {
  const start = headerOffset(rom);
  if (start === undefined) return [];
  return fieldsFrom(start, {
    signature: text(8),
    reserved: bytes(2),
    checksum: 2,
    "product code": 2,
    "rest of the product code, and version": 1,
    "region and ROM size": 1,
  });
}
