/** Endings decide only where to look. Content decides what a file is. */

/** The richest first, as its names win. */
export const SYMBOL_EXTENSIONS = ["dbg", "elf", "sym", "noi", "mlb", "lbl", "labels", "vs"];

export const SYMBOL_FILE = new RegExp(`\\.(${SYMBOL_EXTENSIONS.join("|")}|nl)$`, "i");

/** A symbol file can name any path, and only one that ends like this is read. The last two hold SDCC's types. */
export const SOURCE_FILE = /\.(s|asm|inc|i|c|h|mac|a65|s65|ca65|z80|adb|cdb)$/i;
