import { hex } from "@scure/base";
import { decode, encode } from "fast-png";
import { expect, test } from "vitest";
import { pack } from "../../worker/formats/compression/block.ts";
import { lz77 } from "../../worker/formats/compression/lz77.ts";
import { rle } from "../../worker/formats/compression/rle.ts";
import { arm, armWords } from "../support/machine-code.ts";
import { probeRom } from "../support/roms.ts";
import { casesOf, slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const [CODE, BLOCK, NEIGHBOUR] = [0xc0, 0x400, "NEXT"];
const [VRAM, IWRAM] = [0x06000000, 0x03000000];
/** Sixteen tiles with runs of odd and even lengths, which a distance of 1 would pack best. */
const TILES = Uint8Array.from({ length: 512 }, (_, at) =>
  at % 37 < 19 ? Math.floor(at / 37) * 0x11 : at % 5,
);
const noise = (length) => Uint8Array.from({ length }, (_, at) => (at * at * 31 + (at >> 2) * 7) >> 1);

/** A ROM that has the BIOS unpack its block again and again. */
async function unpacking(block, swi, to) {
  const rom = new Uint8Array(0x1000).fill(0xff);
  const loop = [
    ...arm.load(0, 0x08000000 + BLOCK),
    ...arm.load(1, to),
    ...armWords(0xef000000 | (swi << 16), 0xeafffff7),
  ];
  const end = BLOCK + Math.ceil(block.length / 4) * 4;
  rom.set(probeRom("gba").subarray(0, CODE));
  rom.set(armWords(0xea00002e));
  rom.set(loop, CODE);
  rom.fill(0, BLOCK, end).set(block, BLOCK);
  rom.set(Buffer.from(NEIGHBOUR), end);
  const call = tab.session("agent");
  await tab.load(call, "packed.gba", rom);
  const patch = (op, args) => call("romPatch", { op, offset: BLOCK, packed: true, ...args });
  const unpacked = async (length = TILES.length) => {
    await call("frame", { op: "step", frames: 3 });
    return (await call("memory", { op: "read", address: to, length })).hex;
  };
  const neighbour = async () => (await call("romPatch", { op: "read", offset: end, length: 4 })).text;
  return { call, patch, unpacked, neighbour, room: end - BLOCK };
}

test.for(
  casesOf(
    [[lz77, 0x12, VRAM]],
    [
      [lz77, 0x11, IWRAM],
      [rle, 0x15, VRAM],
      [rle, 0x14, IWRAM],
    ],
  ),
)("the BIOS unpacks tiles that were painted and packed again: %#", async ([compression, swi, to]) => {
  const block = pack(compression, TILES);
  const { call, patch, unpacked, neighbour, room } = await unpacking(block, swi, to);
  expect(await unpacked()).toBe(hex.encode(TILES));
  expect((await call("romPatch", { op: "find", packed: true })).matches).toMatchObject([
    {
      offset: "0x0400",
      packed: compression.name,
      packedLength: block.length,
      unpackedLength: 512,
      pointers: 1,
    },
  ]);
  expect((await patch("find", { hex: "1111", offset: 0 })).matches).toMatchObject([{ skip: 37 }]);
  expect((await patch("read", { packed: undefined })).notes[0]).toMatch(/"packed": true/);
  expect((await patch("read", { skip: 36, length: 3 })).hex).toBe("011111");

  expect(await patch("read", { path: "tiles.png" })).toMatchObject({ tiles: 16 });
  const picture = decode(tab.disk.get("tiles.png"));
  tab.disk.set(
    "plain.png",
    encode({ ...picture, data: picture.data.map((index, at) => (at % 128 < 64 ? 3 : index)) }),
  );
  await expect(patch("write", { path: "plain.png", packed: undefined })).rejects.toThrow(
    /packed block starts/,
  );
  expect((await patch("write", { path: "plain.png" })).length).toBeLessThan(block.length);
  expect(await unpacked()).toBe("33".repeat(256) + hex.encode(TILES.subarray(256)));

  // The shorter block has kept the room of the first.
  expect(await patch("write", { path: "tiles.png" })).toMatchObject({ length: block.length, room });
  expect((await call("romPatch", { op: "info" })).changed).toBe(0);
  await patch("write", { hex: "00".repeat(64), skip: 448 });
  expect(await unpacked()).toBe(hex.encode(TILES.subarray(0, 448)) + "00".repeat(64));
  const sizes = `${pack(compression, noise(512)).length} bytes, and there is room for ${room}`;
  await expect(patch("write", { hex: hex.encode(noise(512)) })).rejects.toThrow(sizes);
  expect(await neighbour()).toBe(NEIGHBOUR);
});

test("a distance of 1 is used only where the game's own block had it, and nothing else fits", async () => {
  const { patch, unpacked, room } = await unpacking(pack(lz77, TILES, false), 0x11, IWRAM);
  expect(pack(lz77, TILES).length).toBeGreaterThan(room);
  expect(await patch("write", { hex: hex.encode(TILES) })).toMatchObject({ changed: 0 });
  expect(await patch("write", { text: "Hi", packed: "lz77" })).toMatchObject({ unpackedLength: 2 });
  expect(await unpacked(2)).toBe("4869");

  await expect(patch("read", { offset: 0x800 })).rejects.toThrow(
    "it starts with 0xFF, and not 0x10 (lz77) or 0x30",
  );
  await expect(patch("read", { skip: 2 })).rejects.toThrow("unpacks to 2 bytes");
  await expect(patch("write", { offset: 0x802, hex: "00", packed: "rle" })).rejects.toThrow("multiple of 4");
  await patch("write", { offset: 0x800, hex: "1020000080f000", packed: false });
  await expect(patch("read", { offset: 0x800 })).rejects.toThrow("repeats from 1 bytes back, when only 0");
});

slowTest("a block that has outgrown its room is moved, and the BIOS unpacks it from there", async () => {
  const { patch, unpacked, neighbour } = await unpacking(pack(lz77, TILES), 0x12, VRAM);
  const noisy = hex.encode(noise(512));
  expect(await patch("write", { hex: noisy, move: true })).toMatchObject({ pointers: [{ kind: "literal" }] });
  expect([await unpacked(), await neighbour()]).toEqual([noisy, NEIGHBOUR]);
});

slowTest("tiles that are written over bytes which video memory lacks get a note", async () => {
  const call = await tab.playing("agent", "gb");
  const notesOn = async (offset) => {
    await call("romPatch", { op: "read", offset, length: 16, path: "tile.png" });
    return (await call("romPatch", { op: "write", offset, path: "tile.png" })).notes.join();
  };
  expect(await notesOn(0x0150)).toContain("may not be plain tiles");
  const { hex } = await call("romPatch", { op: "read", offset: 0x0150, length: 16 });
  await call("memory", { op: "write", region: "vram", offset: 0x0800, hex });
  expect(await notesOn(0x0150)).not.toContain("plain tiles");
});
