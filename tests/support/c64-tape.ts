/** A TAP file of one program, as the KERNAL's SAVE records it. */
import { ascii } from "./c64-media.ts";

const [SHORT, MEDIUM, LONG] = [0x30, 0x42, 0x56];
const HEADER_BLOCK_SIZE = 192;
const BASIC_PROGRAM = 1;

/** A marker, eight bits from the lowest, and odd parity. */
function pulsesOf(byte) {
  const bits = Array.from({ length: 8 }, (_, at) => (byte >> at) & 1);
  bits.push(bits.reduce((parity, bit) => parity ^ bit, 1));
  return [LONG, MEDIUM, ...bits.flatMap((bit) => (bit ? [MEDIUM, SHORT] : [SHORT, MEDIUM]))];
}

/** Each block is there twice, after a countdown that tells the copies apart. */
function block(data, leader) {
  const checksum = data.reduce((sum, byte) => sum ^ byte, 0);
  const copies = [0x89, 0x09].flatMap((first) => {
    const countdown = Array.from({ length: 9 }, (_, at) => first - at);
    return [...[...countdown, ...data, checksum].flatMap(pulsesOf), LONG, ...Array(80).fill(SHORT)];
  });
  return [...Array(leader).fill(SHORT), ...copies];
}

export function tapeOf([low, high, ...program]) {
  const end = low + (high << 8) + program.length;
  const header = new Uint8Array(HEADER_BLOCK_SIZE).fill(0x20);
  header.set([BASIC_PROGRAM, low, high, end & 0xff, end >> 8, ...ascii("GAME")]);
  const pulses = [...block(header, 8000), ...block(program, 5400)];
  const size = new Uint8Array(Uint32Array.of(pulses.length).buffer);
  return Uint8Array.from([...ascii("C64-TAPE-RAW"), 1, 0, 0, 0, ...size, ...pulses]);
}
