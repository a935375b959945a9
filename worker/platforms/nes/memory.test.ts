import { expect, test } from "vitest";
import { boot, runFrames } from "../../../tests/support/cores.ts";
import { screenHash } from "../../formats/pictures/picture.ts";
import { nes } from "./index.ts";

const Mapper = { NROM: 0, CNROM: 3, MMC3: 4, TQROM: 119 };
const PRG_SIZE = 0x8000;
/** BIT $2002, BPL back. */
const VBLANK = [0x2c, 0x02, 0x20, 0x10, 0xfb];

const store = (address, ...values) =>
  values.flatMap((value) => [0xa9, value, 0x8d, address & 0xff, address >> 8]);
const load = (address) => [0xad, address & 0xff, address >> 8];
const seek = (address) => store(0x2006, address >> 8, address & 0xff);
const selectMmc3 = (banks) => banks.flatMap((bank, slot) => [...store(0x8000, slot), ...store(0x8001, bank)]);

/** Runs the code once from $E000. Each 1 KB of CHR ROM is filled with its number, and spare PRG ROM with $FF. */
async function run(mapper, chrBanks, code) {
  const file = new Uint8Array(16 + PRG_SIZE + chrBanks * 0x2000).map((_, at) =>
    at < 16 ? 0 : at < 16 + PRG_SIZE ? 0xff : (at - 16 - PRG_SIZE) >> 10,
  );
  file.set([0x4e, 0x45, 0x53, 0x1a, 2, chrBanks, mapper << 4, mapper & 0xf0]);
  file.set([...VBLANK, ...VBLANK, ...code, 0xb8, 0x50, 0xfe], 16 + 0x6000);
  file.set([0x00, 0xe0], 16 + 0x7ffc);
  const emulator = await boot(nes, file);
  runFrames(emulator, 8);
  return emulator;
}

const bytesOf = ({ bus }, name) => [...bus.region(name).bytes];
const pagesOf = (emulator) => bytesOf(emulator, "chr").filter((_, at) => at % 0x400 === 0);

test("CHR RAM shows what the game wrote, and what is written to it is drawn", async () => {
  const palette = [...seek(0x3f00), ...store(0x2007, 0x0f, 0x30)];
  const code = [
    ...seek(0x1ffe),
    ...store(0x2007, 0xab, 0xcd),
    ...palette,
    ...seek(0),
    ...store(0x2001, 0x0a),
  ];
  const emulator = await run(Mapper.NROM, 0, code);
  expect(bytesOf(emulator, "chr").slice(0x1ffe)).toEqual([0xab, 0xcd]);
  expect(bytesOf(emulator, "chrram")).toEqual(bytesOf(emulator, "chr"));
  expect(emulator.bus.region("chr").kind).toBe("video");

  const pictures = [0x00, 0xff].map((plane) => {
    emulator.bus.region("nametables").bytes.fill(0);
    emulator.bus.region("chr").bytes.fill(0, 0, 16).fill(plane, 0, 8);
    runFrames(emulator, 2);
    return screenHash(emulator.picture());
  });
  expect(pictures[0]).not.toBe(pictures[1]);
});

test.each([
  ["one 8 KB bank", Mapper.CNROM, store(0x8000, 2), [16, 17, 18, 19, 20, 21, 22, 23]],
  ["scattered banks", Mapper.MMC3, selectMmc3([8, 2, 31, 5, 20, 1]), [8, 9, 2, 3, 31, 5, 20, 1]],
])("CHR ROM follows the mapper: %s", async (_name, mapper, code, pages) => {
  const emulator = await run(mapper, 4, code);
  expect(pagesOf(emulator)).toEqual(pages);
  expect(emulator.bus.region("chr").kind).toBe("rom");
  expect(() => emulator.bus.region("chrram")).toThrow(/chrram/);
});

test("a cartridge with both ROM and RAM shows each where it is banked", async () => {
  const RAM = 0x40;
  const code = [...selectMmc3([8, 2, RAM + 3, 5, 20, 1]), ...seek(0x1000), ...store(0x2007, 0xab)];
  const emulator = await run(Mapper.TQROM, 4, code);
  expect(pagesOf(emulator)).toEqual([8, 9, 2, 3, 0xab, 5, 20, 1]);
  emulator.bus.region("chrram").bytes[3 * 0x400] = 0xcd;
  expect(pagesOf(emulator)[4]).toBe(0xcd);
});

test("the APU's registers show what was written", async () => {
  const values = Array.from({ length: 0x14 }, (_, index) => 0x21 + index);
  const writes = values.flatMap((value, index) => store(0x4000 + index, value));
  const emulator = await run(Mapper.NROM, 1, [...writes, ...store(0x4015, 0x05), ...store(0x4017, 0xc0)]);
  expect(values.map((_, index) => emulator.bus.readByte(0x4000 + index))).toEqual(values);
  expect([...bytesOf(emulator, "apuchannels"), ...bytesOf(emulator, "apuframe")]).toEqual([0x05, 3]);
  expect(() => emulator.bus.readByte(0x4015)).toThrow(/APU's status/);
});

test("the PPU's latches follow $2005, $2006 and $2007", async () => {
  const code = [...seek(0x1434), ...load(0x2007), ...store(0x2005, (11 << 3) | 6)];
  const emulator = await run(Mapper.NROM, 1, code);
  const names = ["ppuaddress", "ppuscroll", "ppufinex", "pputoggle", "ppubuffer"];
  expect(names.map((name) => bytesOf(emulator, name))).toEqual([
    [0x35, 0x14],
    [0x20 | 11, 0x14],
    [6],
    [1],
    [5],
  ]);
});
