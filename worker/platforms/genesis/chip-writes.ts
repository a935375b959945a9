/** Writes to the chips that all Genesis Plus GX's consoles have. */

import { type Span, writeRegion } from "../../base/memory/bus.ts";
import { Slot } from "../../cores/genesis-plus-gx/index.ts";
import { statics } from "../../cores/genesis-plus-gx/layout.json";
import type { Core } from "../../cores/libretro/core.ts";
import { byUnits, call, keeping, type RegionWriter, type Target, WRITE_ONLY } from "../contract/access.ts";

const IN_VBLANK = 0x08;
const NOISE_REGISTER = 6;
const [TILE_SIZE, ROW_SIZE] = [32, 4];
/** The entry of the core's colours from which mode 4 draws its border. */
const MODE_4_BORDER = 0x40;

/** Runs `action` with the chips prepared for a write that comes from outside the game. */
export function fromOutside({ core, stopped }: Target, action: () => void): void {
  const { heap } = core;
  keeping(core, [[statics.set_irq_line_delay, 4]], () => {
    // If the write enabled an interrupt, the core's delayed version would run the game's next instruction from here.
    heap.setU32(statics.set_irq_line_delay, heap.u32(statics.set_irq_line));
    if (stopped) return action();
    // Between frames, the CPUs' clocks are already in the next frame's vblank, but the VDP's is still in the last
    // frame.
    const status = heap.u8(statics.status);
    keeping(
      core,
      [
        [statics.v_counter, 2],
        [statics.mcycles_vdp, 4],
      ],
      () => {
        heap.view.setUint16(statics.v_counter, heap.u32(statics.viewport.h), true);
        heap.setU32(statics.mcycles_vdp, 0);
        heap.bytes[statics.status] = status | IN_VBLANK;
        action();
      },
    );
    heap.bytes[statics.status] = (heap.u8(statics.status) & ~IN_VBLANK) | (status & IN_VBLANK);
  });
}

const word = ({ heap }: Core, pointer: number) => heap.view.getUint16(pointer, true);
const isMode5 = ({ heap }: Core) => (heap.u8(statics.reg + 1) & 4) !== 0;

/** Does what the core's MARK_BG_DIRTY macro does. */
function markDirty(core: Core, address: number): void {
  const { heap } = core;
  const tile = Math.floor(address / TILE_SIZE);
  const rows = heap.u8(statics.bg_name_dirty + tile);
  if (rows === 0) {
    const count = word(core, statics.bg_list_index);
    heap.view.setUint16(statics.bg_name_list + count * 2, tile, true);
    heap.view.setUint16(statics.bg_list_index, count + 1, true);
  }
  heap.bytes[statics.bg_name_dirty + tile] = rows | (1 << Math.floor((address % TILE_SIZE) / ROW_SIZE));
}

/** Makes a writer for any part of VRAM. The Genesis caches the sprite table, and a write must update that too. */
export function vramWriter({ hasSpriteCache }: { hasSpriteCache: boolean }): RegionWriter {
  return ({ core }, region, offset, bytes) => {
    writeRegion(region, offset, bytes);
    const start = region.bytes.byteOffset - statics.vram + offset;
    for (let address = start & ~1; address < start + bytes.length; address += 2) {
      markDirty(core, address);
      if (!hasSpriteCache || (address & word(core, statics.sat_base_mask)) !== word(core, statics.satb))
        continue;
      const cached = statics.sat + (address & word(core, statics.sat_addr_mask));
      core.heap.view.setUint16(cached, word(core, statics.vram + address), true);
    }
  };
}

/** `mask` returns the bits that a colour can have. */
export function paletteWriter(
  mask: (core: Core) => number,
  { hasMode5 }: { hasMode5: boolean },
): RegionWriter {
  return byUnits(2, ({ core }, index, value) => {
    const [colour, border] = [value & mask(core), core.heap.u8(statics.border)];
    core.heap.view.setUint16(statics.cram + index * 2, colour, true);
    if (hasMode5 && isMode5(core)) {
      // The first colour of each palette is transparent, and entry 0 is the backdrop.
      if (index % 16 !== 0) call(core, Slot.color_update_m5, index, colour);
      if (index === border) call(core, Slot.color_update_m5, 0, colour);
    } else if (index < 32) {
      call(core, Slot.color_update_m4, index, colour);
      if (index === 16 + (border % 16)) call(core, Slot.color_update_m4, MODE_4_BORDER, colour);
    }
  });
}

function nearestVolume(core: Core, amplitude: number): number {
  const errors = Array.from({ length: 16 }, (_, at) =>
    Math.abs(word(core, statics.chanVolume + at * 2) - amplitude),
  );
  return errors.indexOf(Math.min(...errors));
}

/** `cycles` is the heap address of the CPU's cycle count. */
export function psgWriter(cycles: number): RegionWriter {
  return byUnits(4, ({ core }, register, value) => {
    const send = (byte: number) => call(core, Slot.psg_write, core.heap.u32(cycles), byte);
    const isVolume = register % 2 === 1;
    keeping(core, [[statics.psg.latch, 4]], () => {
      send(0x80 | (register << 4) | (isVolume ? nearestVolume(core, value) : value & 0x0f));
      if (!isVolume && register !== NOISE_REGISTER) send((value >> 4) & 0x3f);
    });
  });
}

export function readNote({ region }: Span): string | undefined {
  if (region.name === "io")
    return "These are the bytes last written. What a game reads at a data port is its controller.";
  return region.name === "vdp" || region.name === "psg" ? WRITE_ONLY : undefined;
}
