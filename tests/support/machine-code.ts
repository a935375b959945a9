/**
 * Just enough of each CPU's machine code to run a few stores and loads from RAM. Each piece is a list of bytes. `put`
 * ends with the store, and takes a size where the CPU has several. `quiet` masks interrupts.
 */
import { IO_SPACE } from "../../worker/formats/instructions/instruction.ts";

export const little = (number, count) =>
  Array.from({ length: count }, (_, at) => (number >>> (8 * at)) & 0xff);
const big = (number, count) => little(number, count).reverse();
export const armWords = (...words) => words.flatMap((word) => little(word, 4));

export const io = (port) => IO_SPACE + port;

export const mos = {
  put: (address, value) => [0xa9, value, 0x8d, ...little(address, 2)],
  get: (address) => [0xad, ...little(address, 2)],
  stop: [0xb8, 0x50, 0xfe],
  quiet: [0x78],
};
const zilog = (store, load) => ({
  put: (address, value) =>
    address >= IO_SPACE ? [0x3e, value, 0xd3, address & 0xff] : [0x3e, value, store, ...little(address, 2)],
  get: (address) => (address >= IO_SPACE ? [0xdb, address & 0xff] : [load, ...little(address, 2)]),
  stop: [0x18, 0xfe],
  quiet: [0xf3],
});
/** `ldr` from the next word but one, and a branch over that. */
const armLoad = (register, value) => armWords(0xe59f0000 | (register << 12), 0xea000000, value);

export const sm83 = zilog(0xea, 0xfa);
export const z80 = zilog(0x32, 0x3a);
export const w65816 = {
  put: (address, value) => [0xa9, value, 0x8f, ...little(address, 3)],
  get: (address) => [0xaf, ...little(address, 3)],
  stop: [0x80, 0xfe],
  quiet: [0x78, 0xe2, 0x20, 0xa9, 0x00, 0x8f, 0x00, 0x42, 0x00],
};
export const m68000 = {
  put: (address, value, size = 1) => [
    { 1: 0x13, 2: 0x33, 4: 0x23 }[size],
    0xfc,
    ...big(value, Math.max(2, size)),
    ...big(address, 4),
  ],
  get: (address) => [0x10, 0x39, ...big(address, 4)],
  stop: [0x60, 0xfe],
  quiet: [0x46, 0xfc, 0x27, 0x00],
};
export const arm = {
  put: (address, value, size = 1) => [
    ...armLoad(0, value),
    ...armLoad(1, address),
    ...armWords({ 1: 0xe5c10000, 2: 0xe1c100b0, 4: 0xe5810000 }[size]),
  ],
  get: (address) => [...armLoad(1, address), ...armWords(0xe5d10000)],
  stop: armWords(0xeafffffe),
  quiet: [],
  load: armLoad,
};
