import type { HeaderField } from "../contract/rom-layout.ts";
import { bytes, fieldsFrom, text } from "../shared/header-fields.ts";
import { isNes2 } from "./ines.ts";
import { isUnif } from "./unif.ts";

export function headerFields(rom: Uint8Array): HeaderField[] {
  if (isUnif(rom)) return fieldsFrom(0, { signature: text(4), revision: bytes(4) });
  const later = isNes2(rom)
    ? fieldsFrom(8, {
        "submapper, and bits 8-11 of the mapper": 1,
        "high bits of the CHR and PRG sizes": 1,
        "PRG RAM size": 1,
        "CHR RAM size": 1,
        "TV system": 1,
        "kind of console": 1,
        "number of other ROMs": 1,
        "expansion device": 1,
      })
    : fieldsFrom(8, { "PRG RAM size, in 8 KB": 1, "TV system": 1, unused: bytes(6) });
  return [
    ...fieldsFrom(0, {
      signature: text(4),
      "PRG size, in 16 KB": 1,
      "CHR size, in 8 KB": 1,
      "bits 0-3 of the mapper, trainer, battery and mirroring": 1,
      "bits 4-7 of the mapper, format and kind of console": 1,
    }),
    ...later,
  ];
}
