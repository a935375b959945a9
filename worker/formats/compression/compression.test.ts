import { hex } from "@scure/base";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pack, tryUnpack } from "./block.ts";
import { lz77 } from "./lz77.ts";
import { rle } from "./rle.ts";

const SEEDED = { seed: 17, numRuns: 60 };
const fewValues = (maxLength) => fc.uint8Array({ min: 0, max: 2, minLength: 1, maxLength, size: "max" });
const runs = fc
  .array(fc.tuple(fc.integer({ min: 0, max: 3 }), fc.integer({ min: 1, max: 200 })), { minLength: 1 })
  .map((all) => Uint8Array.from(all.flatMap(([byte, count]) => Array(count).fill(byte))));

test("an LZ77 block says where each byte is stored", () => {
  const { bytes, sources, packedLength, isVramSafe } = tryUnpack(
    lz77,
    hex.decode("10080000204142200143ffff"),
  );
  expect(new TextDecoder().decode(bytes)).toBe("ABABABAC");
  expect([...sources]).toEqual([5, 6, 5, 6, 5, 6, 5, 9]);
  expect([packedLength, isVramSafe]).toEqual([10, true]);
  expect(tryUnpack(lz77, hex.decode("100400004041f000"))).toMatchObject({
    packedLength: 8,
    isVramSafe: false,
  });
});

test("an RLE block says where each byte is stored", () => {
  const { bytes, sources, packedLength } = tryUnpack(rle, hex.decode("300600008141014243ff"));
  expect(new TextDecoder().decode(bytes)).toBe("AAAABC");
  expect([[...sources], packedLength]).toEqual([[5, 5, 5, 5, 7, 8], 9]);
});

test.for([
  [lz77, "1008", "its header is cut off"],
  [lz77, "30080000", "it starts with 0x30, and not 0x10"],
  [lz77, "10000000", "a size of 0 bytes"],
  [rle, "30ffffff00", "a size of 16777215 bytes"],
  [lz77, "10080000004142", "it ends after 2 of its 8 bytes"],
  [lz77, "1008000040410004", "its byte 6 repeats from 5 bytes back, when only 1 are unpacked"],
  [rle, "3008000081410342", "it ends after 4 of its 8 bytes"],
])("a bad block says what is wrong: %#", ([compression, block, fault]) => {
  expect(tryUnpack(compression, hex.decode(block))).toContain(fault);
});

test.for([lz77, rle])("$name unpacks what it packed, and is safe for VRAM", (compression) => {
  const roundTrip = (bytes) => {
    const block = pack(compression, bytes);
    const unpacked = tryUnpack(compression, block);
    expect(hex.encode(unpacked.bytes)).toBe(hex.encode(bytes));
    expect(unpacked).toMatchObject({ packedLength: block.length, isVramSafe: true });
    expect(unpacked.sources.every((source, at) => block[source] === bytes[at])).toBe(true);
  };
  fc.assert(fc.property(fc.oneof(fewValues(600), runs), roundTrip), SEEDED);
});

test("LZ77 reaches back 4,096 bytes and no further", () => {
  const sizeAt = (distance) => {
    const bytes = new Uint8Array(distance + 18);
    for (const start of [0, distance]) for (let at = 0; at < 18; at++) bytes[start + at] = at + 1;
    expect(tryUnpack(lz77, pack(lz77, bytes)).bytes).toEqual(bytes);
    return pack(lz77, bytes).length;
  };
  expect(sizeAt(4097) - sizeAt(4096)).toBeGreaterThan(16);
});

test.for([true, false])("no LZ77 block is shorter, with isVramSafe %s", (isVramSafe) => {
  const shortest = (bytes, at = 0, items = 0) => {
    if (at === bytes.length) return 4 + Math.ceil(items / 8);
    const sizes = [1 + shortest(bytes, at + 1, items + 1)];
    for (let length = 3; at + length <= bytes.length; length++) {
      const repeats = (back) =>
        bytes.subarray(at, at + length).every((byte, i) => byte === bytes[at + i - back]);
      if (bytes.some((_, back) => back >= (isVramSafe ? 2 : 1) && repeats(back)))
        sizes.push(2 + shortest(bytes, at + length, items + 1));
    }
    return Math.min(...sizes);
  };
  const twoValues = fewValues(14).map((bytes) => bytes.map((byte) => byte & 1));
  const isShortest = (bytes) => pack(lz77, bytes, isVramSafe).length === shortest(bytes);
  fc.assert(fc.property(twoValues, isShortest), SEEDED);
});
