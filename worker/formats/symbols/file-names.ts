/** Extensions decide only which files to look at. A file's format is detected from its content. */

/** The most detailed format comes first, because the first file's names win. */
export const SYMBOL_EXTENSIONS = ["dbg", "elf", "sym", "noi", "cdb", "mlb", "lbl", "labels", "vs"];

export const SYMBOL_FILE = new RegExp(`\\.(${SYMBOL_EXTENSIONS.join("|")}|nl)$`, "i");

/** A symbol file can name any path, so only these extensions are read. The last two hold SDCC's types. */
export const SOURCE_FILE = /\.(s|asm|inc|i|c|h|cpp|cc|cxx|hpp|hh|inl|68k|mac|a65|s65|ca65|z80|adb|cdb)$/i;

/** SDCC's .noi has more names than its .cdb, and is read together with it. So a .cdb is loaded only where it is alone. */
export function noiBeside(name: string, names: string[]): string | undefined {
  const noi = /\.cdb$/i.test(name) && name.toLowerCase().replace(/cdb$/, "noi");
  return names.find((other) => other.toLowerCase() === noi);
}
