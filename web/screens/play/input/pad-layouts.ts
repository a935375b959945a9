/**
 * Names a gamepad's controls as the Gamepad API's standard mapping does: "b3" for a button, and "a1-" for one side of
 * an axis. A browser numbers an unknown pad's controls arbitrarily, so the person sets such a pad up once.
 */
import { preference } from "../../../ui/preference.ts";

const AXIS_THRESHOLD = 0.5;
/** A hat reports its eight directions as one axis, clockwise from up at -1, and rests past 1. */
const HAT_STEP = 2 / 7;
const HAT_TOLERANCE = 0.02;
const HAT_SIDES = ["up", "right", "down", "left"];

/** Maps a pad's own controls to the standard ones. A hat's controls are named like "h9up". */
export type Layout = Record<string, string>;

/** The stored layouts, by each pad's `id`. */
export const padLayouts = preference<Record<string, Layout>>("padLayouts", {});

export const isStandard = ({ mapping }: Gamepad) => mapping === "standard";

export const needsSetUp = (pad: Gamepad) => !isStandard(pad) && !padLayouts.value[pad.id];

export function connectedPads(): Gamepad[] {
  return navigator.getGamepads().filter((pad) => pad !== null);
}

export const isHatAtRest = (value: number) => value > 1 + HAT_TOLERANCE;

function hatSides(value: number): string[] {
  const step = Math.round((value + 1) / HAT_STEP);
  if (step > 7 || Math.abs(step * HAT_STEP - 1 - value) > HAT_TOLERANCE) return [];
  return HAT_SIDES.filter((_, side) => [0, 1, 7].includes((step - 2 * side + 8) % 8));
}

/** Lists the controls that are down, by the pad's own numbers. */
export function ownControls({ buttons, axes }: Gamepad, isHat: (axis: number) => boolean): string[] {
  return [
    ...buttons.flatMap(({ pressed }, index) => (pressed ? [`b${index}`] : [])),
    ...axes.flatMap((value, index) => {
      if (isHat(index) || isHatAtRest(value)) return hatSides(value).map((side) => `h${index}${side}`);
      return Math.abs(value) > AXIS_THRESHOLD ? [`a${index}${value < 0 ? "-" : "+"}`] : [];
    }),
  ];
}

/** A control that the pad's layout leaves out is named like "xb7", so that it can still be bound. */
export function controlsDown(pad: Gamepad): string[] {
  const layout = isStandard(pad) ? undefined : padLayouts.value[pad.id];
  if (!layout) return ownControls(pad, () => false);
  const isHat = (axis: number) => HAT_SIDES.some((side) => `h${axis}${side}` in layout);
  return ownControls(pad, isHat).map((control) => layout[control] ?? `x${control}`);
}
