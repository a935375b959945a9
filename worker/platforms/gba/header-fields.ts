import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";
import { hasHeader, LOGO } from "./header.ts";

export function headerFields(rom: Uint8Array): HeaderField[] {
  if (!hasHeader(rom)) return [];
  return fieldsFrom(LOGO, {
    logo: bytes(156),
    title: text(12),
    "game code": text(4),
    maker: text(2),
    "fixed value": 1,
    "main unit": 1,
    "device type": 1,
    reserved: bytes(7),
    version: 1,
    "complement check": 1,
  });
}
