/** Which layers reach which columns of the picture: the main and sub screens, and the two windows. */
import { bit, bits, times } from "../shared/scene-parts.ts";
import { type Ppu, Register } from "./video-state.ts";

export function isInWindows({ register }: Ppu, layer: number, x: number): boolean {
  const select = register(Register.W12SEL + (layer >> 1)) >> ((layer & 1) * 4);
  const [first = false, second] = [0, 1]
    .filter((window) => bit(select, window * 2 + 1))
    .map((window) => {
      const edge = Register.WH0 + window * 2;
      return (x >= register(edge) && x <= register(edge + 1)) !== bit(select, window * 2);
    });
  if (second === undefined) return first;
  const logic = bits(register(Register.WBGLOG + (layer >> 2)), (layer & 3) * 2, 2);
  return [first || second, first && second, first !== second, first === second][logic] as boolean;
}

export type Screen = "main" | "sub";

/** For each of the usual 256 columns, whether a screen has the layer there. */
export function columnsOn(ppu: Ppu, screen: Screen, layer: number): boolean[] {
  const has = (offset: number) => bit(ppu.register(offset + (screen === "sub" ? 1 : 0)), layer);
  return times(256, (x) => has(Register.TM) && !(has(Register.TMW) && isInWindows(ppu, layer, x)));
}

export function hasColourMaths({ register }: Ppu): boolean {
  return bits(register(Register.CGWSEL), 4, 2) !== 3 && bits(register(Register.CGADSUB), 0, 6) !== 0;
}

/** Says whether a layer is enabled, and in which columns. In hi-res, the sub screen has the even columns. */
export function reachOf(ppu: Ppu, layer: number): { enabled: boolean; columns: boolean[] } {
  const isHiRes = ppu.scaleX === 2;
  const usesSub = isHiRes || (hasColourMaths(ppu) && bit(ppu.register(Register.CGWSEL), 1));
  const [main, sub] = [columnsOn(ppu, "main", layer), usesSub ? columnsOn(ppu, "sub", layer) : []];
  return {
    enabled: bit(ppu.register(Register.TM) | (usesSub ? ppu.register(Register.TS) : 0), layer),
    columns: times(256 * ppu.scaleX, (x) => !!(isHiRes ? (x & 1 ? main : sub)[x >> 1] : main[x] || sub[x])),
  };
}

/** Returns the side of a layer's mosaic blocks, which is 1 when mosaic is off. */
export function mosaicOf({ register }: Ppu, layer: number): number {
  return bit(register(Register.MOSAIC), layer) ? (register(Register.MOSAIC) >> 4) + 1 : 1;
}
