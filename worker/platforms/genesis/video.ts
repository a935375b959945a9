import type { VideoChip } from "../contract/video-chip.ts";
import { bit, bits } from "../shared/scene-parts.ts";
import { layersOf } from "./video-layers.ts";
import { shadingOf } from "./video-shading.ts";
import { spritesOf } from "./video-sprites.ts";
import { Register, raster, readVdp } from "./video-state.ts";

const OLD_MODE =
  "The VDP is in the Master System's mode (bit 2 of register 1 is clear), but the scene reads it as if it were not.";

export const video: VideoChip = {
  romFormat: "genesis",
  read({ bus }) {
    const vdp = readVdp(bus);
    const { width, height, palettes } = vdp;
    const enabled = bit(vdp.register(Register.MODE_2), 6);
    const entry = vdp.register(Register.BACKDROP);
    const backdrop = palettes[bits(entry, 4, 2)]?.colours[entry & 15] as number;
    const layers = layersOf(vdp);
    return {
      width,
      height,
      mode: `H${width / 8} V${height / 8}${vdp.rowsALine === 2 ? ", interlaced" : ""}`,
      enabled,
      backdrop,
      palettes,
      tileSets: [vdp.set],
      layers,
      ...spritesOf(vdp),
      spritesEnabled: true,
      mix: bit(vdp.register(Register.MODE_4), 3) ? shadingOf(layers, backdrop, vdp.left) : undefined,
      notes: enabled && !bit(vdp.register(Register.MODE_2), 2) ? [OLD_MODE] : [],
    };
  },
  raster,
};
