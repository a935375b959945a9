import fc from "fast-check";
import { expect, test } from "vitest";
import { equalBytes } from "../../base/bytes.ts";
import { applyPatch } from "./apply.ts";
import { createBps } from "./create-bps.ts";
import { createIps } from "./create-ips.ts";
import { IPS_END } from "./ips.ts";

const SEEDED = { seed: 0x524f4d, numRuns: 300 };
const apply = (rom, bytes) => applyPatch(rom, { name: "p", bytes }).bytes;
const join = (...parts) => new Uint8Array(Buffer.concat(parts));

function noise(length, seed = 1) {
  let state = seed;
  return new Uint8Array(length).map(() => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state >>> 24;
  });
}

const piece = fc.oneof(
  fc.uint8Array({ maxLength: 40 }),
  fc.tuple(fc.nat(300), fc.nat(2)).map(([length, byte]) => new Uint8Array(length).fill(byte)),
  fc.tuple(fc.nat(300), fc.nat(5)).map(([length, seed]) => noise(length, seed)),
);
const rom = fc.array(piece, { maxLength: 10 }).map((pieces) => join(...pieces));
const edit = fc.tuple(fc.constantFrom("write", "insert", "remove", "copy"), fc.nat(), fc.nat(), piece);

function edited(source, edits) {
  return edits.reduce((bytes, [kind, place, other, data]) => {
    const [at, from] = [place % (bytes.length + 1), other % (bytes.length + 1)];
    const added = { remove: new Uint8Array(), copy: bytes.subarray(from, from + data.length) }[kind] ?? data;
    return join(bytes.subarray(0, at), added, bytes.subarray(kind === "insert" ? at : at + data.length));
  }, source);
}

test.for([createIps, createBps])("applying what %o makes gives the edited ROM", async (create) => {
  await fc.assert(
    fc.asyncProperty(rom, fc.array(edit, { maxLength: 8 }), async (source, edits) => {
      const target = edited(source, edits);
      return equalBytes(apply(source, await create(source, target)), target);
    }),
    SEEDED,
  );
});

test('no IPS record starts at the offset that spells "EOF"', () => {
  const source = new Uint8Array(IPS_END + 0x100);
  const starts = [IPS_END, IPS_END - 1, IPS_END - 0xfffe, IPS_END - 0xffff];
  for (const start of starts) {
    for (const data of [noise(IPS_END + 20 - start), new Uint8Array(IPS_END + 20 - start).fill(7)]) {
      const target = source.slice();
      target.set(data, start);
      expect(equalBytes(apply(source, createIps(source, target)), target)).toBe(true);
    }
  }
});

test("IPS has plain records, runs and a size to cut to", () => {
  const source = new Uint8Array(100);
  const patch = createIps(source, source.slice(0, 90).fill(9, 16, 48).with(2, 1));
  expect(Buffer.from(patch.subarray(5)).toString("hex")).toBe(
    "000002000101" + "0000100000002009" + "454f4600005a",
  );
});

test("IPS refuses only what lies past 16 MB", () => {
  const source = new Uint8Array(2 ** 24 + 2);
  expect(createIps(source, source.with(2 ** 24 - 1, 1))).toHaveLength(14);
  expect(() => createIps(source, source.with(2 ** 24, 1))).toThrow(/16 MB.*BPS/);
  expect(() => createIps(source, source.subarray(1))).toThrow(/16 MB/);
});

test("BPS stores moved, repeated and padded data once", async () => {
  const [source, added] = [noise(200_000), noise(1000, 2)];
  const padding = new Uint8Array(100_000).fill(0xff);
  const target = join(source.subarray(50_000), added, source.subarray(0, 50_000), added, padding);
  const patch = await createBps(source, target);
  expect(patch.length).toBeLessThan(added.length + 60);
  expect(equalBytes(apply(source, patch), target)).toBe(true);
});
