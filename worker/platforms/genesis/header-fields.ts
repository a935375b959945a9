import { headerText } from "../../base/bytes.ts";
import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";
import { Field } from "./header.ts";

const VECTORS = 64;

export function headerFields(rom: Uint8Array): HeaderField[] {
  const vectors = Array.from({ length: VECTORS }, (_, number) => ({
    name: number === 0 ? "initial stack pointer" : `vector ${number}`,
    offset: 4 * number,
    length: 4,
  }));
  if (!headerText(rom, Field.CONSOLE, 16).startsWith("SEGA")) return vectors;
  return [
    ...vectors,
    ...fieldsFrom(Field.CONSOLE, {
      console: text(16),
      copyright: text(16),
      "domestic title": text(48),
      "overseas title": text(48),
      "serial number": text(14),
      checksum: 2,
      devices: text(16),
      "ROM start": 4,
      "ROM end": 4,
      "RAM start": 4,
      "RAM end": 4,
      "save RAM type": bytes(4),
      "save RAM start": 4,
      "save RAM end": 4,
      modem: text(12),
      notes: text(40),
      regions: text(16),
    }),
  ];
}
