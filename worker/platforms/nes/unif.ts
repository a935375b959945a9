/** UNIF: a 32-byte header, then chunks that each have a four-letter name and a length. It names a board, not a mapper. */
import { concatBytes } from "@noble/hashes/utils.js";
import { headerText, holds, viewOf } from "../../base/bytes.ts";
import { CallError } from "../../base/errors.ts";
import { limits } from "../../base/limits.ts";
import type { CleanRom } from "../contract/platform.ts";
import { padded, shortfall } from "../shared/rom-size.ts";

const HEADER_SIZE = 32;
const CHUNK_HEADER_SIZE = 8;
const PAL = 1;
/** Nintendo's common boards, indexed by iNES mapper number. */
const BOARDS = [/^[NR]ROM/, /^S\w{1,2}ROM$/, /^U[NO]ROM$/, /^CNROM$/, /^[HT][^Q]1?ROM$/];

interface Chunk {
  name: string;
  /** The offset of its data in the file. */
  offset: number;
  size: number;
}

export function isUnif(file: Uint8Array): boolean {
  return holds(file, 0, "UNIF");
}

function chunksOf(file: Uint8Array): Chunk[] {
  const chunks: Chunk[] = [];
  for (let at = HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file.length; ) {
    const [name, size] = [headerText(file, at, 4), viewOf(file).getUint32(at + 4, true)];
    if (!/^\w{4}$/.test(name) || size > limits.romBytes) break;
    chunks.push({ name, offset: at + CHUNK_HEADER_SIZE, size });
    at += CHUNK_HEADER_SIZE + size;
  }
  return chunks;
}

/** The ROM must be clean. `mapper` is -1 for a board that romtab knows only by name. */
export function unifLayout(rom: Uint8Array) {
  const chunks = chunksOf(rom);
  const find = (wanted: string) =>
    chunks.find(({ name }) => name === wanted) ?? { offset: rom.length, size: 0 };
  const text = (name: string) => headerText(rom, find(name).offset, find(name).size);
  const [prg, chr, board] = [find("PRG0"), find("CHR0"), text("MAPR")];
  return {
    board,
    title: text("NAME"),
    isPal: rom[find("TVCI").offset] === PAL,
    mapper: BOARDS.findIndex((pattern) => pattern.test(board.replace(/^(NES|HVC)-/, ""))),
    prgStart: prg.offset,
    prgSize: prg.size,
    chrStart: chr.offset,
    chrSize: chr.size,
  };
}

function encodeChunk(name: string, data: Uint8Array): Uint8Array {
  const chunk = concatBytes(new TextEncoder().encode(name), new Uint8Array(4), data);
  viewOf(chunk).setUint32(4, data.length, true);
  return chunk;
}

/** The core joins a board's chips in the file's order. They are joined here too, so that PRG and CHR are one span each. */
export function cleanUnif(file: Uint8Array): CleanRom {
  const chunks = chunksOf(file);
  const end = Math.max(0, ...chunks.slice(-1).map(({ offset, size }) => offset + size));
  const whole = padded(file.subarray(0, end), end);
  const dataOf = ({ offset, size }: Chunk) => whole.subarray(offset, offset + size);
  const chips = ["PRG", "CHR"].flatMap((kind) => {
    const parts = chunks.filter(({ name }) => name.startsWith(kind)).map(dataOf);
    return parts.length > 0 ? [encodeChunk(`${kind}0`, concatBytes(...parts))] : [];
  });
  // PCK and CCK are the checksums of single chips.
  const others = chunks.filter(({ name }) => !/^(PRG|CHR|PCK|CCK)/.test(name));
  const bytes = concatBytes(
    whole.subarray(0, HEADER_SIZE),
    ...others.map((chunk) => encodeChunk(chunk.name, dataOf(chunk))),
    ...chips,
  );
  const { board, title, prgSize } = unifLayout(bytes);
  if (!board || prgSize === 0)
    throw new CallError(`This UNIF ROM has no ${board ? "PRG" : "MAPR"} chunk. It is cut off or damaged.`);
  return { bytes, extension: "unf", ...(title && { title }), ...shortfall(file.length, end) };
}
