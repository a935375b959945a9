import type { VideoChip } from "../contract/video-chip.ts";
import { bit, bits, times } from "../shared/scene-parts.ts";
import { backgrounds } from "./video-layers.ts";
import { mixOf } from "./video-maths.ts";
import { mode7 } from "./video-mode7.ts";
import { hasColourMaths, mosaicOf } from "./video-screens.ts";
import { spritesOf } from "./video-sprites.ts";
import { type Ppu, Register, raster, readPpu } from "./video-state.ts";

function notesOf(ppu: Ppu): string[] {
  const { register } = ppu;
  const hasEffects =
    hasColourMaths(ppu) ||
    bits(register(Register.CGWSEL), 6, 2) !== 0 ||
    times(4, (layer) => mosaicOf(ppu, layer)).some((block) => block > 1);
  return [
    ppu.scaleX === 2 && hasEffects && "Colour maths and mosaic are left out in hi-res.",
    bits(register(Register.SETINI), 0, 2) === 2 &&
      "Sprites are interlaced, and the scene has only their even rows.",
  ].filter((note) => note !== false);
}

export const video: VideoChip = {
  romFormat: "snes4",
  read({ bus }) {
    const ppu = readPpu(bus);
    const enabled = !bit(ppu.register(Register.INIDISP), 7);
    const palettes = times(16, (at) =>
      ppu.palette(`${at < 8 ? "bg" : "sprite"}${at & 7}`, at & 7, at * 16, 16),
    );
    const planes =
      ppu.mode === 7 ? [mode7(ppu)] : backgrounds(ppu).map(({ layer, set }) => ({ layers: [layer], set }));
    const { tileSets, ...sprites } = spritesOf(ppu, palettes.slice(8));
    const layers = planes.flatMap((plane) => plane.layers);
    const backdrop = ppu.shown(enabled ? (palettes[0]?.raw[0] as number) : 0);
    return {
      width: 256 * ppu.scaleX,
      height: ppu.lines * ppu.scaleY,
      mode: `mode ${ppu.mode}${ppu.scaleX === 2 ? ", hi-res" : ""}${ppu.scaleY === 2 ? ", interlaced" : ""}`,
      enabled,
      backdrop,
      palettes,
      tileSets: [...planes.map(({ set }) => set), ...tileSets],
      layers,
      ...sprites,
      mix: mixOf(ppu, layers, backdrop),
      notes: notesOf(ppu),
    };
  },
  raster,
};
