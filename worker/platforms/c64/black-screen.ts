import { dollars } from "../../base/hex.ts";
import {
  type BlackScreen,
  type Evidence,
  IRQ_MASKED,
  IRQ_VECTOR,
  isUniform,
  vectorAt,
  when,
} from "../contract/black-screen.ts";
import { bit, bits } from "../shared/scene-parts.ts";

/** Offsets from $D000. */
const [CONTROL_1, CONTROL_2, MEMORY, BACKGROUND] = [0x11, 0x16, 0x18, 0x21];
const [DISPLAY_ON, BITMAP, EXTENDED, MULTICOLOUR] = [4, 5, 6, 4];
const [CELLS, BITMAP_BYTES, GLYPH_BYTES] = [1000, 8000, 8];
const VIC = 0xd000;

/** Works out where the VIC-II reads from. In banks 0 and 2 it sees the character ROM from $1000 to $1FFF. */
function layoutOf({ bus, byte }: Evidence) {
  const bank = 3 - ((byte("cia2", 0) | ~byte("cia2", 2)) & 3);
  const read = (offset: number, length: number) => {
    const isRom = bank % 2 === 0 && offset >> 12 === 1;
    const start = isRom ? offset - 0x1000 : bank * 0x4000 + offset;
    return bus.region(isRom ? "characters" : "ram").bytes.subarray(start, start + length);
  };
  const memory = byte("vic", MEMORY);
  const where = (offset: number) => dollars(bank * 0x4000 + offset, 4);
  return {
    read,
    where,
    screen: bits(memory, 4, 4) << 10,
    glyphs: bits(memory, 1, 3) << 11,
    bitmap: bits(memory, 3, 1) << 13,
  };
}

function textCauses(evidence: Evidence) {
  const { read, where, screen, glyphs } = layoutOf(evidence);
  const codes = read(screen, CELLS);
  const inks = [...codes.keys()]
    .filter((cell) => read(glyphs + (codes[cell] as number) * GLYPH_BYTES, GLYPH_BYTES).some(Boolean))
    .map((cell) => evidence.byte("colour", cell) & 15);
  const background = evidence.byte("vic", BACKGROUND) & 15;
  return [
    when(
      isUniform(codes),
      "emptyMap",
      `Every cell of the screen at ${where(screen)} is character ${codes[0]}.`,
      "Write screen codes there. Bits 4 to 7 of $D018 and bits 0 and 1 of $DD00 say where it is.",
    ),
    when(
      !isUniform(codes) && inks.length === 0,
      "noTiles",
      `Every character in use is empty in the set at ${where(glyphs)}.`,
      "Copy a character set there, or choose the ROM's with $15 in $D018 and VIC bank 0.",
    ),
    when(
      inks.length > 0 && inks.every((ink) => ink === background),
      "emptyPalette",
      `Every character has the background's colour, ${background}.`,
      "Write another to colour RAM at $D800, or to $D021.",
    ),
  ];
}

function bitmapCauses(evidence: Evidence) {
  const { read, where, screen, bitmap } = layoutOf(evidence);
  return [
    when(
      isUniform(read(bitmap, BITMAP_BYTES)),
      "nothingDrawn",
      `The bitmap at ${where(bitmap)} is empty.`,
      "Draw there. Bit 3 of $D018 and bits 0 and 1 of $DD00 say where it is.",
    ),
    when(
      read(screen, CELLS).every((pair) => pair >> 4 === (pair & 15)),
      "emptyPalette",
      `Each cell of the screen at ${where(screen)} gives the bitmap one colour twice.`,
      "Write a foreground colour to the high four bits of each, and a background to the low four.",
    ),
  ];
}

export const blackScreen: BlackScreen = {
  settings({ byte, writes }) {
    const control = byte("vic", CONTROL_1);
    const seen = `$D011 is ${dollars(control)}`;
    return [
      when(
        ![control, ...(writes.get(VIC + CONTROL_1) ?? [])].some((value) => bit(value, DISPLAY_ON)),
        "renderingOff",
        `${seen}, so the border covers the screen.`,
        "Set its bit 4: $1B is the usual text mode.",
      ),
      when(
        bit(control, EXTENDED) && (bit(control, BITMAP) || bit(byte("vic", CONTROL_2), MULTICOLOUR)),
        "videoSetup",
        `${seen}: extended colour together with bitmap or multicolour mode draws only black.`,
        "Clear bit 6 of $D011.",
      ),
    ];
  },
  contents: (evidence) =>
    bit(evidence.byte("vic", CONTROL_1), BITMAP) ? bitmapCauses(evidence) : textCauses(evidence),
  waits: ({ registers, reads }) => [
    when(
      ((registers.p ?? 0) & IRQ_MASKED) !== 0 && ![...reads].some((address) => address >> 12 === VIC >> 12),
      "interruptsOff",
      "The CPU's I flag is set, so no interrupt handler runs.",
      "Run CLI before waiting.",
    ),
  ],
  crashCauses: ({ bus }) => [
    when(
      bus.find(IRQ_VECTOR)?.region.name === "ram" && [0, 0xffff].includes(vectorAt(bus, IRQ_VECTOR) ?? 0),
      "memoryMap",
      "The KERNAL is banked out, and the RAM at $FFFE holds no interrupt vector.",
      "Run SEI before writing to $01, and put a handler's address at $FFFE before CLI.",
    ),
  ],
  interrupt: {
    handlers: (bus) => [vectorAt(bus, IRQ_VECTOR)],
    fix: "In the handler, write 1 to $D019 for the raster's interrupt, or read $DC0D for the timer's.",
  },
};
