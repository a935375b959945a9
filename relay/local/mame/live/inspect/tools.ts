import type { MameTool } from "../../declare/tool.ts";
import { blockOps } from "./blocks.ts";
import { hardwareOps } from "./hardware.ts";
import { paletteOp } from "./palette.ts";
import { wavOp } from "./sound.ts";
import { switchOps } from "./switches.ts";
import { tilesOp } from "./tile-sheet.ts";

export const inspect: MameTool = {
  name: "mame_inspect",
  description: `Look at the live MAME's hardware. Only op wav runs frames, and none reads a bus.
devices: every device, with its address spaces. map: an address space as the driver declares it, where a later entry overrides an earlier; what is installed at run time, such as a cartridge, is missing.
regions (ROM) and shares (named RAM): list them. read: bytes of one, as hex or to "path".
dips: the DIP switches and configuration settings. setDip: set one, from the next frame on; most games read them only at start-up.
palette: the colours, with an image of swatches from "skip" on.
tiles: an image of a region or share, decoded with a "preset" or a "layout".
wav: run "frames" frames, write their sound to "path" and give each channel's levels, where 1 is full scale. MAME mixes every 20 ms, so the ends can be that far off.`,
  example: { op: "tiles", region: ":gfx1", preset: "pacman", rotate: 90 },
  ops: { ...hardwareOps, ...blockOps, ...switchOps, palette: paletteOp, tiles: tilesOp, wav: wavOp },
};
