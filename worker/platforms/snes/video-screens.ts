/** Which layers reach which columns of the picture: the main and sub screens, and the two windows. */
import { bit, bits, times } from "../../graphics/scene-parts.ts";
import { type Ppu, Register } from "./video-state.ts";

/** More than any layer's own depth, so that the main screen is in front of the sub screen. */
const MAIN_SCREEN_DEPTH = 20;

function isInWindows({ register }: Ppu, layer: number, x: number): boolean {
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

/** The usual way to put layers behind the main screen: add the sub screen to its backdrop. */
export function addsSubScreenToBackdrop({ register }: Ppu): boolean {
  const [select, maths] = [register(Register.CGWSEL), register(Register.CGADSUB)];
  return bit(select, 1) && bits(select, 4, 2) !== 3 && bit(maths, 5) && !bit(maths, 7);
}

export interface Reach {
  enabled: boolean;
  /** To add to the layer's own depths. */
  depth: number;
  /** For each column of the picture. */
  columns: boolean[];
}

/** In hi-res the sub screen has the even columns. */
export function reachOf(ppu: Ppu, layer: number): Reach {
  const has = (offset: number) => bit(ppu.register(offset), layer);
  const isHiRes = ppu.scaleX === 2;
  const onMain = has(Register.TM);
  const onSub = has(Register.TS) && (isHiRes || addsSubScreenToBackdrop(ppu));
  const columns = times(256 * ppu.scaleX, (x) => {
    const isMain = isHiRes ? (x & 1) === 1 : onMain || !onSub;
    if (isHiRes && (onMain || onSub) && !(isMain ? onMain : onSub)) return false;
    return !has(isMain ? Register.TMW : Register.TSW) || !isInWindows(ppu, layer, Math.floor(x / ppu.scaleX));
  });
  return { enabled: onMain || onSub, depth: onMain || isHiRes ? MAIN_SCREEN_DEPTH : 0, columns };
}
