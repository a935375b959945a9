import { bit, bits, times } from "../../graphics/scene-parts.ts";
import type { VideoChip } from "../../graphics/video-chip.ts";
import type { Bus } from "../../memory/bus.ts";
import { backgrounds } from "./video-layers.ts";
import { mode7 } from "./video-mode7.ts";
import { addsSubScreenToBackdrop } from "./video-screens.ts";
import { spritesOf } from "./video-sprites.ts";
import { type Ppu, Register, readPpu } from "./video-state.ts";

const NMITIMEN = 0x4200;
const HDMAEN = 0x420c;
const BBAD0 = 0x4301;

/** The scene follows the scroll registers and mode 7's from line to line. */
const isFollowed = (port: number) => (port >= 0x0d && port <= 0x14) || (port >= 0x1b && port <= 0x20);

function notesOf(ppu: Ppu, bus: Bus): string[] {
  const { register } = ppu;
  const select = register(Register.CGWSEL);
  const mosaic = register(Register.MOSAIC);
  const ports = times(8, (channel) => channel)
    .filter((channel) => bit(bus.readByte(HDMAEN), channel))
    .map((channel) => bus.readByte(BBAD0 + channel * 16))
    .filter((port) => port <= Register.SETINI && !isFollowed(port))
    .map((port) => `$${(0x2100 + port).toString(16).toUpperCase()}`);
  const hasMaths = bits(select, 4, 2) !== 3 && bits(register(Register.CGADSUB), 0, 6) !== 0;
  const hasSubScreen = bit(select, 1) && (register(Register.TS) & ~register(Register.TM) & 0x1f) !== 0;
  const subScreen = addsSubScreenToBackdrop(ppu) ? "are drawn behind the main screen's" : "count as off";
  return [
    hasMaths && "Colour maths (CGADSUB) is on, and is left out.",
    hasMaths && hasSubScreen && ppu.scaleX === 1 && `Layers that are only on the sub screen ${subScreen}.`,
    bits(select, 6, 2) !== 0 && "The colour window's clipping to black (CGWSEL) is left out.",
    mosaic >> 4 > 0 && (mosaic & 15) !== 0 && "Mosaic is on, and is left out.",
    ports.length > 0 &&
      `HDMA writes to ${[...new Set(ports)].join(", ")} from line to line; the scene has only the last values.`,
    bits(bus.readByte(NMITIMEN), 4, 2) !== 0 &&
      "A line interrupt is on; of what it changes in mid-frame, the scene follows only scrolling and mode 7's matrix.",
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
    return {
      width: 256 * ppu.scaleX,
      height: ppu.lines * ppu.scaleY,
      mode: `mode ${ppu.mode}${ppu.scaleX === 2 ? ", hi-res" : ""}${ppu.scaleY === 2 ? ", interlaced" : ""}`,
      enabled,
      backdrop: ppu.shown(enabled ? (palettes[0]?.raw[0] as number) : 0),
      palettes,
      tileSets: [...planes.map(({ set }) => set), ...tileSets],
      layers: planes.flatMap(({ layers }) => layers),
      ...sprites,
      notes: notesOf(ppu, bus),
    };
  },
};
