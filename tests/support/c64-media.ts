/** C64 disks and cartridges, made byte by byte. */
import { concatBytes } from "@noble/hashes/utils.js";

/** Where a cartridge's loop leaves what it reads at $9000, $B000 and $F000. */
export const SEEN = 0x1c;

export const ascii = (text) => Uint8Array.from(text, (letter) => letter.charCodeAt(0));

/** One file, on track 17. Only track 19 is marked as free. */
export function disk(program) {
  const image = new Uint8Array(174848);
  const blocks = Math.ceil(program.length / 254);
  for (let block = 0; block < blocks; block++) {
    const data = program.subarray(block * 254, (block + 1) * 254);
    image.set(
      [...(block + 1 < blocks ? [17, block + 1] : [0, data.length + 1]), ...data],
      0x15000 + block * 256,
    );
  }
  image.set([18, 1, 0x41], 0x16500);
  image.set([19, 0xff, 0xff, 0x07], 0x16500 + 19 * 4);
  image.set(ascii(`${"TEST DISK".padEnd(18, "\xa0")}01\xa02A`), 0x16590);
  image.set([0, 0xff, 0x82, 17, 0, ...ascii("GAME".padEnd(16, "\xa0"))], 0x16600);
  return image;
}

/** Each chip is filled with its own number. All run the same loop, which runs the code `first`, selects `bank` and copies three bytes. */
export function cartridge(hardware, [exrom, game], chips, bank = 0, first = []) {
  const base = exrom ? 0xe0 : 0x80;
  const copy = [0x90, 0xb0, 0xf0].flatMap((page, index) => [0xad, 0, page, 0x85, SEEN + index]);
  const code = [...first, 0xa9, bank, 0x8d, 0, 0xde, ...copy, 0x4c, 9, base];
  const header = new Uint8Array(0x40);
  header.set([...ascii("C64 CARTRIDGE   "), 0, 0, 0, 0x40, 1, 0, 0, hardware, exrom, game]);
  const packets = chips.map(([chipBank, page, pages], index) => {
    const data = new Uint8Array(pages * 256).fill(index + 1).fill(0x80, 0x2000);
    data.set([9, base, 9, base, 0xc3, 0xc2, 0xcd, 0x38, 0x30, ...code]);
    data.set([9, base], 0x1ffc);
    const packet = [...ascii("CHIP"), 0, 0, pages, 0x10, 0, 0, 0, chipBank, page, 0, pages, 0];
    return concatBytes(Uint8Array.from(packet), data);
  });
  return concatBytes(header, ...packets);
}

const TOKENS = {
  OPEN: 0x9f,
  CLOSE: 0xa0,
  GET: 0xa1,
  "PRINT#": 0x98,
  POKE: 0x97,
  SAVE: 0x94,
  IF: 0x8b,
  THEN: 0xa7,
  ASC: 0xc6,
  CHR$: 0xc7,
  REM: 0x8f,
  "+": 0xaa,
  "=": 0xb2,
  ">": 0xb1,
  "<": 0xb3,
};

/** BASIC mends the links between lines when it loads a program. */
function basic(lines) {
  const tokenised = lines.map((line, at) => {
    const text = Object.entries(TOKENS).reduce(
      (sofar, [word, token]) => sofar.replaceAll(word, String.fromCharCode(token)),
      line,
    );
    return ascii(`\x01\x08${String.fromCharCode(at + 1)}\0${text}\0`);
  });
  return concatBytes(Uint8Array.of(1, 8), ...tokenised, new Uint8Array(2));
}

export const Saver = { SCORE: 251, BUILD: 252 };

/**
 * Its program puts the first byte of the file BEST at `Saver.SCORE`. If that is not 65 it writes the file, and SAVEs
 * itself as COPY. Then it puts `build` at `Saver.BUILD`.
 */
export function savingDisk(build = 1) {
  return disk(
    basic([
      `OPEN2,8,2,"BEST":GET#2,A$:CLOSE2:A=ASC(A$+CHR$(0)):POKE${Saver.SCORE},A`,
      'IFA<>65THENOPEN2,8,2,"BEST,S,W":PRINT#2,"A":CLOSE2:SAVE"COPY",8',
      `POKE${Saver.BUILD},${build}`,
    ]),
  );
}

const store = (address, byte) => [0xa9, byte, 0x8d, address & 0xff, address >> 8];

/** It programs the byte at $9000 of bank 1, which starts as $FF, with $42 while `Saver.SCORE` holds that. */
export function savingEasyFlash() {
  const program = [
    [0x8555, 0xaa],
    [0x82aa, 0x55],
    [0x8555, 0xa0],
    [0x9000, 0x42],
  ].flatMap((pair) => store(...pair));
  const file = cartridge(
    32,
    [1, 0],
    [0, 1].flatMap((bank) => [
      [bank, 0x80, 0x20],
      [bank, 0xa0, 0x20],
    ]),
    1,
    [...store(0xde00, 1), ...[0xa5, Saver.SCORE, 0xc9, 0x42, 0xd0, program.length], ...program],
  );
  file[0x40 + 2 * 0x2010 + 0x1010] = 0xff;
  return file;
}

/** It writes $4243 to the first word of its EEPROM, bit by bit, while `Saver.SCORE` holds $42. */
export function savingGmod2() {
  const [SELECT, CLOCK, DATA] = [0x40, 0x20, 0x10];
  const command = (bits) => [
    SELECT,
    ...[...bits].flatMap((bit) => [SELECT | (bit * DATA), SELECT | CLOCK | (bit * DATA)]),
    SELECT,
    0,
  ];
  const pins = [...command("1001100000000"), ...command("10100000000000100001001000011")];
  const send = [0xa2, 0, 0xbd, 0x10, 4, 0x8d, 0, 0xde, 0xe8, 0xe0, pins.length, 0xd0, 0xf5, 0x60, 0, 0];
  // Selecting the EEPROM takes the ROM off the bus, so the page at $8100 is copied to $0400 and called there.
  const call = [0xa2, 0, 0xbd, 0, 0x81, 0x9d, 0, 4, 0xe8, 0xd0, 0xf7, 0x20, 0, 4];
  const file = cartridge(60, [0, 1], [[0, 0x80, 0x20]], 0, [
    0xa5,
    Saver.SCORE,
    0xc9,
    0x42,
    0xd0,
    call.length,
    ...call,
  ]);
  file.set([...send, ...pins], 0x150);
  return file;
}
