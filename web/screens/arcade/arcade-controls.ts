import type { ArcadeMachine } from "../../../worker/base/protocol/arcade.ts";
import { Joypad } from "../../../worker/cores/libretro/api.ts";
import type { Controls } from "../play/input/input-target.ts";

const { UP, DOWN, LEFT, RIGHT, B, A, Y, X, L, R, START, SELECT } = Joypad;
const SIGNALS: Record<string, number> = {
  UP,
  DOWN,
  LEFT,
  RIGHT,
  BUTTON1: B,
  BUTTON2: A,
  BUTTON3: Y,
  BUTTON4: X,
  BUTTON5: L,
  BUTTON6: R,
  START,
  COIN: SELECT,
  SELECT,
};
const PLAYERS = [1, 2, 3, 4];

/** Finds the player and the pad signal for one of MAME's tokens, such as P2_JOYSTICK_UP, P1_BUTTON3 or COIN1. */
function place(type: string): { player: number; signal: number | undefined } {
  const [, before, control = "", after] =
    /^(?:P(\d)_(?:JOYSTICK(?:LEFT)?_)?(\w+))$|^(?:START|COIN)(\d)$/.exec(type) ?? [];
  return { player: Number(before ?? after), signal: SIGNALS[control || type.replace(/\d$/, "")] };
}

/** Presents a cabinet's inputs as pads, so that the keyboard, gamepads and remapping work as they do on a console. */
export function arcadeControls({ system, title, inputs }: ArcadeMachine): Controls {
  const placed = inputs
    .map(({ name, type }) => ({ name, ...place(type) }))
    .filter(({ signal }) => signal !== undefined);
  const ports = PLAYERS.map((number) => ({
    name: `Player ${number}`,
    buttons: Object.fromEntries(
      placed.filter(({ player }) => player === number).map(({ name, signal }) => [name, signal as number]),
    ),
  }));
  return {
    id: `mame ${system}`,
    name: title,
    ports: ports.filter(({ buttons }, port) => port === 0 || Object.keys(buttons).length > 0),
  };
}
