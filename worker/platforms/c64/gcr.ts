/**
 * A 1541 track as its head sees it: a ring of bits in which each four bits of data take five. A sector is a header
 * block and then a data block, each after a run of one bits (Inside Commodore DOS, chapter 3).
 */
const CODES = [
  0x0a, 0x0b, 0x12, 0x13, 0x0e, 0x0f, 0x16, 0x17, 0x09, 0x19, 0x1a, 0x1b, 0x0d, 0x1d, 0x1e, 0x15,
];
const NIBBLES = Array.from({ length: 32 }, (_, code) => CODES.indexOf(code));
const SYNC_BITS = 10;
const Mark = { HEADER: 0x08, DATA: 0x07 } as const;
const SECTOR_SIZE = 256;

const checksumOf = (bytes: Uint8Array) => bytes.reduce((sum, byte) => sum ^ byte, 0);

function bitAt(track: Uint8Array, at: number): number {
  return ((track[(at >> 3) % track.length] as number) >> (7 - (at & 7))) & 1;
}

/** Returns undefined if the bits are not valid GCR, as in a block that is half written. */
function decode(track: Uint8Array, start: number, length: number): Uint8Array | undefined {
  const bytes = new Uint8Array(length);
  for (let half = 0; half < length * 2; half++) {
    let code = 0;
    for (let bit = 0; bit < 5; bit++) code = (code << 1) | bitAt(track, start + half * 5 + bit);
    const nibble = NIBBLES[code] as number;
    if (nibble < 0) return undefined;
    bytes[half >> 1] = ((bytes[half >> 1] as number) << 4) | nibble;
  }
  return bytes;
}

/** Finds the bit at which each sector's data block starts. */
function findSectors(track: Uint8Array): Map<number, number> {
  const blocks: number[] = [];
  // Counting starts a little early, for a sync mark that lies across the end of the ring.
  const bits = track.length * 8;
  for (let at = bits - SYNC_BITS, ones = 0; at < bits * 2; at++) {
    if (bitAt(track, at) === 1) ones++;
    else {
      if (ones >= SYNC_BITS) blocks.push(at - bits);
      ones = 0;
    }
  }
  const sectors = new Map<number, number>();
  for (const [index, start] of blocks.entries()) {
    const [mark, , sector = 0] = decode(track, start, 3) ?? [];
    if (mark === Mark.HEADER) sectors.set(sector, blocks[(index + 1) % blocks.length] as number);
  }
  return sectors;
}

/** Returns the intact sectors, by their number on the track. */
export function readSectors(track: Uint8Array): Map<number, Uint8Array> {
  const sectors = new Map<number, Uint8Array>();
  for (const [sector, start] of findSectors(track)) {
    const block = decode(track, start, SECTOR_SIZE + 2);
    if (block?.[0] === Mark.DATA && checksumOf(block.subarray(1)) === 0)
      sectors.set(sector, block.subarray(1, -1));
  }
  return sectors;
}

/** Does nothing where the track has no such sector. */
export function writeSector(track: Uint8Array, sector: number, data: Uint8Array): void {
  let at = findSectors(track).get(sector);
  if (at === undefined) return;
  for (const byte of [Mark.DATA, ...data, checksumOf(data), 0, 0]) {
    const code = ((CODES[byte >> 4] as number) << 5) | (CODES[byte & 15] as number);
    for (let bit = 9; bit >= 0; bit--, at++) {
      const [index, mask] = [(at >> 3) % track.length, 0x80 >> (at & 7)];
      track[index] = ((track[index] as number) & ~mask) | ((code >> bit) & 1 ? mask : 0);
    }
  }
}
