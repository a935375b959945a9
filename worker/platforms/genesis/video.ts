import { bit, bits } from "../../graphics/scene-parts.ts";
import type { VideoChip } from "../../graphics/video-chip.ts";
import { layersOf } from "./video-layers.ts";
import { spritesOf } from "./video-sprites.ts";
import { Register, readVdp, type Vdp } from "./video-state.ts";

function notesOf({ register }: Vdp, isOn: boolean): string[] {
  return [
    isOn &&
      !bit(register(Register.MODE_2), 2) &&
      "The VDP is in the Master System's mode (bit 2 of register 1 is clear), but the scene reads it as if it were not.",
    bit(register(Register.MODE_4), 3) && "Shadow and highlight are on, and are left out.",
    bit(register(Register.MODE_1), 4) &&
      "The line interrupt is on; the scene has only the last of what it changes.",
  ].filter((note) => note !== false);
}

export const video: VideoChip = {
  romFormat: "genesis",
  read({ bus }) {
    const vdp = readVdp(bus);
    const { width, height, palettes } = vdp;
    const enabled = bit(vdp.register(Register.MODE_2), 6);
    const backdrop = vdp.register(Register.BACKDROP);
    return {
      width,
      height,
      mode: `H${width / 8} V${height / 8}${vdp.rowsALine === 2 ? ", interlaced" : ""}`,
      enabled,
      backdrop: palettes[bits(backdrop, 4, 2)]?.colours[backdrop & 15] as number,
      palettes,
      tileSets: [vdp.set],
      layers: layersOf(vdp),
      ...spritesOf(vdp),
      spritesEnabled: true,
      notes: notesOf(vdp, enabled),
    };
  },
};
