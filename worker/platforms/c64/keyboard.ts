import type { Keyboard } from "../contract/platform.ts";

/** The RETROK_* code of the PC key that the core's positional keymap puts in each C64 key's place. */
const CODES: Record<string, number> = {
  ...Object.fromEntries(Array.from("abcdefghijklmnopqrstuvwxyz0123456789", (key) => [key, ascii(key)])),
  space: ascii(" "),
  return: ascii("\r"),
  plus: ascii("-"),
  minus: ascii("="),
  at: ascii("["),
  asterisk: ascii("]"),
  colon: ascii(";"),
  semicolon: ascii("'"),
  equals: ascii("\\"),
  comma: ascii(","),
  period: ascii("."),
  slash: ascii("/"),
  leftArrow: ascii("`"),
  upArrow: 127, // Delete
  pound: 277, // Insert
  instDel: 8, // Backspace
  clrHome: 278, // Home
  cursorDown: 274,
  cursorRight: 275,
  f1: 282,
  f3: 284,
  f5: 286,
  f7: 288,
  // For these six, the core presses SHIFT together with the unshifted key.
  cursorUp: 273,
  cursorLeft: 276,
  f2: 283,
  f4: 285,
  f6: 287,
  f8: 289,
  leftShift: 304,
  rightShift: 303,
  ctrl: 9, // Tab
  commodore: 306, // Left Ctrl
  runStop: 27, // Escape
  restore: 280, // Page Up
};

const UNSHIFTED: Record<string, string> = {
  " ": "space",
  "\n": "return",
  "\r": "return",
  "+": "plus",
  "-": "minus",
  "@": "at",
  "*": "asterisk",
  ":": "colon",
  ";": "semicolon",
  "=": "equals",
  ",": "comma",
  ".": "period",
  "/": "slash",
  "£": "pound",
  "←": "leftArrow",
  "↑": "upArrow",
  "^": "upArrow",
};

const SHIFTED: Record<string, string> = {
  ...Object.fromEntries(Array.from("!\"#$%&'()", (character, index) => [character, `${index + 1}`])),
  "[": "colon",
  "]": "semicolon",
  "<": "comma",
  ">": "period",
  "?": "slash",
  π: "upArrow",
};

function ascii(character: string): number {
  return character.charCodeAt(0);
}

export const keyboard: Keyboard = {
  keys: Object.fromEntries(Object.entries(CODES).map(([name, key]) => [name, { key }])),

  chordFor(character) {
    // Both cases use the unshifted key, since a shifted letter is a graphic that BASIC would not understand.
    if (/^[a-z0-9]$/i.test(character)) return [character.toLowerCase()];
    const shifted = SHIFTED[character];
    if (shifted) return ["leftShift", shifted];
    const key = UNSHIFTED[character];
    return key ? [key] : undefined;
  },

  // The core delays each key by up to a frame, one after another, and the KERNAL scans 60 times a second.
  framesPerEdge: 4,
};
