import { Slot } from "../../cores/vice-x64/index.ts";
import { fields, sizes, statics } from "../../cores/vice-x64/layout.json";
import { type Access, byBytes, byPorts, call, type Target, touches, WRITE_ONLY } from "../contract/access.ts";
import { isCrt } from "./crt.ts";
import { isUltimax } from "./memory.ts";

/** This value of `mem_config` has I/O at $D000. */
const WITH_IO = 7;
const [IO, SID, COLOUR_RAM, CIA_1, CIA_2, IO_END] = [0xd000, 0xd400, 0xd800, 0xdc00, 0xdd00, 0xe000];
/** VICE's `IK_RESET`. */
const PENDING_RESET = 4;
const CARTRIDGE_IO = 0xde00;
/** The number of writable registers in each chip. */
const [VIC_WRITABLE, SID_WRITABLE] = [0x2f, 0x19];
/** The offsets in the region "vic" of the registers that the chip sets itself. */
const VIC_STATUS = [0x12, 0x13, 0x14, 0x19, 0x1e, 0x1f];

/** VICE has a handler for each page, in a table for each of the VIC-II's banks and each `mem_config`. */
function writeIn(config: (target: Target) => number) {
  return byBytes((target, address, value) => {
    const { heap } = target.core;
    const table =
      statics.mem_write_tab +
      heap.u32(statics.vbank) * sizes.mem_write_tab.bank +
      config(target) * sizes.mem_write_tab.config;
    call(target.core, heap.u32(table + (address >> 8) * 4), address, value);
  });
}

const writePort = writeIn(({ core }) => core.heap.u8(statics.mem_config));
/** Writes to a chip's region reach the chip even while it is banked out. */
const from = (start: number) =>
  byPorts(
    writeIn(() => WITH_IO),
    (offset) => start + offset,
  );

function isPort({ bus }: Target, address: number): boolean {
  if (address === 0 || address === 1) return true;
  if (address < IO || address >= IO_END || bus.find(COLOUR_RAM)?.region.name !== "colour") return false;
  if (address >= SID && address < COLOUR_RAM) return address % 0x20 < SID_WRITABLE;
  if (address < SID) return address % 0x40 < VIC_WRITABLE;
  return address >= CIA_1 && (address < CARTRIDGE_IO || isCrt(bus.region("rom").bytes));
}

export const access: Access = {
  isPort,
  writePort,
  writers: {
    port: from(0),
    vic: from(IO),
    vicirq: from(0xd019),
    sid: from(SID),
    colour: from(COLOUR_RAM),
    cia1: from(CIA_1),
    cia2: from(CIA_2),
  },
  // A pending reset would undo the write. One pass of the main loop carries the reset out.
  setUp: {
    isDue: ({ heap }) =>
      (heap.u32(heap.u32(statics.maincpu_int_status) + fields.interrupt_cpu_status.global_pending_int) &
        PENDING_RESET) !==
      0,
    run: (core) => call(core, Slot.maincpu_mainloop),
  },
  underRom: ({ core }) => (isUltimax(core.heap) ? undefined : "ram"),
  writeNote: ({ core: { heap } }) =>
    heap.u8(statics.request_restart)
      ? "The write will not last: the core restarts the machine as the next frame ends, which clears RAM and the chips. Step a frame, and write again."
      : undefined,
  readNote(span) {
    const { name } = span.region;
    if (name === "sid") return WRITE_ONLY;
    if (name === "cia1" || name === "cia2")
      return "These are the bytes last written, and not the inputs, timers and flags that a game reads.";
    if (name !== "vic") return undefined;
    if (VIC_STATUS.some((offset) => touches(span, offset)))
      return "These are the bytes last written: bit 7 of $D011, $D012 to $D014, $D019, $D01E and $D01F are not what a game reads.";
    return touches(span, 0x11) ? "Bit 7 of $D011 is as last written, and not the raster's." : undefined;
  },
};
