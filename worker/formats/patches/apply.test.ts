import { crc32 } from "node:zlib";
import { expect, test } from "vitest";
import { applyPatch } from "./apply.ts";

const join = (...parts) =>
  Uint8Array.from(parts.flatMap((part) => [...(typeof part === "string" ? Buffer.from(part) : part)]));
const apply = (rom, bytes) => applyPatch(rom, { name: "p", bytes }).bytes;
const crc = (bytes) => new Uint8Array(Uint32Array.of(crc32(bytes)).buffer);
const number = (value) => (value < 128 ? [value | 128] : [value & 127, ...number((value >> 7) - 1)]);

function checked(signature, source, target, body) {
  const patch = join(signature, number(source.length), number(target.length), body, crc(source), crc(target));
  return join(patch, crc(patch));
}

const rom = new Uint8Array(8192).map((_, at) => at);
const changed = rom.with(3, 0xff);
const header = new Uint8Array(512);
const ups = (prefix) =>
  checked("UPS1", join(prefix, rom), join(prefix, changed), [...number(prefix.length + 3), 0xff ^ 3, 0]);

test("IPS writes, fills, grows and cuts", () => {
  const records = join("PATCH", [0, 0, 1, 0, 1, 9], [0, 0, 4, 0, 0, 0, 2, 7], "EOF");
  expect([...apply(Uint8Array.of(1, 2, 3), records)]).toEqual([1, 9, 3, 0, 7, 7]);
  expect([...apply(Uint8Array.of(1, 2, 3), join(records, [0, 0, 2]))]).toEqual([1, 9]);
  expect(() => apply(rom, records.subarray(0, 12))).toThrow(/"p" is damaged/);
});

test("BPS runs each of its four actions", () => {
  const [source, target] = [join("abcd"), join("abXdXdX")];
  const action = (kind, length) => number(((length - 1) << 2) | kind);
  const body = join(
    number(0),
    action(0, 2),
    action(1, 1),
    "X",
    action(2, 1),
    number(3 << 1),
    action(3, 3),
    number(2 << 1),
  );
  expect(apply(source, checked("BPS1", source, target, body))).toEqual(target);
});

test("a patch applies whether or not it, or the ROM, has a copier header", () => {
  expect(apply(rom, ups([]))).toEqual(changed);
  expect(apply(rom, ups(header.with(0, 1)))).toEqual(changed);
  expect(apply(join(header, rom), ups([]))).toEqual(join(header, changed));
});

test("a wrong base ROM gets both checksums", () => {
  const [wanted, given] = [rom, changed].map((bytes) => crc32(bytes).toString(16).padStart(8, "0"));
  expect(() => apply(changed, ups([]))).toThrow(new RegExp(`${wanted}.*${given}.*already patched`));
});
