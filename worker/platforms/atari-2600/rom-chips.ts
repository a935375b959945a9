import { equalBytes } from "../../base/bytes.ts";
import type { RomChip } from "../../base/memory/rom-chip.ts";
import type { Core } from "../../cores/libretro/core.ts";
import { fields } from "../../cores/stella2014/layout.json";
import { systemOf } from "./memory.ts";
import { PAGE_SIZE, pageAt } from "./pages.ts";

const [CARTRIDGE, CARTRIDGE_SIZE] = [0x1000, 0x1000];
/** If a cartridge object embeds the ROM image, the image starts within this many bytes. */
const FIELDS_BEFORE_IMAGE = 64;
/** The DPC's graphics follow its two banks, in an array of their own. */
const [DPC_SIZES, DPC_PROGRAM_SIZE] = [[0x2800, 0x28ff, 0x2900], 0x2000];

/** Each cartridge class keeps its image in a different place, so this searches its pages and then its first fields. */
export function romChips(core: Core, rom: Uint8Array): RomChip[] {
  const { heap } = core;
  const system = systemOf(core);
  const pages = Array.from({ length: CARTRIDGE_SIZE / PAGE_SIZE }, (_, page) =>
    pageAt(heap, heap.u32(system + fields.System.myPageAccessTable), CARTRIDGE + page * PAGE_SIZE),
  );
  const cartridge = pages.at(-1)?.device ?? 0;
  const program = DPC_SIZES.includes(rom.length) ? rom.subarray(0, DPC_PROGRAM_SIZE) : rom;
  const start = [
    ...pages.filter(({ read }) => read !== 0).map(({ read, romOffset }) => read - romOffset),
    ...Array.from({ length: FIELDS_BEFORE_IMAGE }, (_, at) => cartridge + at),
  ].find((pointer) => equalBytes(heap.span(pointer, program.length), program));
  return start === undefined ? [] : [{ offset: 0, bytes: heap.span(start, program.length) }];
}
