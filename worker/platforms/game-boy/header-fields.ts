import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";

export const headerFields = (): HeaderField[] =>
  fieldsFrom(0x104, {
    logo: bytes(48),
    title: text(15),
    "Game Boy Color flag": 1,
    maker: text(2),
    "Super Game Boy flag": 1,
    "cartridge type": 1,
    "ROM size": 1,
    "RAM size": 1,
    destination: 1,
    "maker, in the old form": 1,
    version: 1,
    "header checksum": 1,
    "global checksum, high byte first": bytes(2),
  });
