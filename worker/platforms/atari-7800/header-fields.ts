import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";
import { bodyStart } from "./a78.ts";

export function headerFields(rom: Uint8Array): HeaderField[] {
  if (bodyStart(rom) === 0) return [];
  return fieldsFrom(0, {
    "header version": 1,
    signature: text(16),
    title: text(32),
    "ROM size, high byte first": bytes(4),
    "cartridge type, high byte first": bytes(2),
    controllers: bytes(2),
    "TV system": 1,
    "save device": 1,
  });
}
