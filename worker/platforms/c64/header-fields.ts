import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";
import { chipsOf, isCrt, PACKET_HEADER_SIZE } from "./crt.ts";
import { cleanC64 } from "./formats.ts";

export function headerFields(rom: Uint8Array): HeaderField[] {
  if (!isCrt(rom)) return cleanC64(rom).extension === "prg" ? fieldsFrom(0, { "load address": 2 }) : [];
  const packets = chipsOf(rom).flatMap(({ offset }) =>
    fieldsFrom(offset - PACKET_HEADER_SIZE, {
      "start of a packet": text(4),
      "packet size, high byte first": bytes(4),
      "chip type": bytes(2),
      bank: bytes(2),
      "load address": bytes(2),
      "chip size": bytes(2),
    }),
  );
  return [
    ...fieldsFrom(0, {
      signature: text(16),
      "header size, high byte first": bytes(4),
      "header version": bytes(2),
      "hardware type": bytes(2),
      "EXROM line": 1,
      "GAME line": 1,
      reserved: bytes(6),
      title: text(32),
    }),
    ...packets,
  ];
}
