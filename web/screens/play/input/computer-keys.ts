import type { Keyboard } from "../../../../worker/platforms/contract/platform.ts";

/** The RETROK_* codes of the keys that type no character. */
const SPECIAL: Record<string, number> = {
  Backspace: 8,
  Enter: 13,
  Escape: 27,
  ArrowUp: 273,
  ArrowDown: 274,
  ArrowRight: 275,
  ArrowLeft: 276,
  Home: 278,
  PageUp: 280,
  ...Object.fromEntries(Array.from({ length: 8 }, (_, index) => [`F${index + 1}`, 282 + index])),
};

/** Maps a key by the character that it types, so that every keyboard layout gives the character on the key's cap. */
export function chordOf(keyboard: Keyboard, { key }: KeyboardEvent): string[] {
  if (key.length === 1) return keyboard.chordFor(key) ?? [];
  return Object.entries(keyboard.keys).flatMap(([name, signal]) =>
    typeof signal !== "number" && signal.key === SPECIAL[key] ? [name] : [],
  );
}
