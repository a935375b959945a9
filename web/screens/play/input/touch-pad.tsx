import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Joypad } from "../../../../worker/cores/libretro/api.ts";
import type { Port } from "../../../../worker/platforms/contract/platform.ts";
import { hasTouchScreen } from "../../../actions/presence.ts";
import { buttonLabel } from "../../../panels/common/button-labels.ts";
import { preference } from "../../../ui/preference.ts";
import { hold } from "./input-target.ts";

export const showsTouchPad = preference("touchPad", hasTouchScreen);

const FACE_ROWS = [
  [Joypad.L, Joypad.X, Joypad.R],
  [Joypad.Y, Joypad.B, Joypad.A],
];
const MIDDLE = [Joypad.SELECT, Joypad.START];
const DIRECTIONS = ["up", "left", "right", "down"];
/** The dead zone is a fraction of the D-pad's width. */
const DEAD_ZONE = 0.08;
/** A direction counts within 60 degrees of its axis, which leaves 30 for each diagonal. */
const COS_60 = 0.5;

function directionsAt(cross: Element, { clientX, clientY }: PointerEvent): string[] {
  const { left, top, width, height } = cross.getBoundingClientRect();
  const [x, y] = [(clientX - left) / width - 0.5, (clientY - top) / height - 0.5];
  const distance = Math.hypot(x, y);
  const along = [-y, -x, x, y];
  return distance < DEAD_ZONE
    ? []
    : DIRECTIONS.filter((_, index) => (along[index] as number) / distance > COS_60);
}

/** A touch that starts on the D-pad stays on it, while any other touch can slide from one button to another. */
function buttonsUnder(event: PointerEvent): string[] {
  const cross = (event.target as Element).closest(".cross");
  if (cross) return directionsAt(cross, event);
  const name = document.elementFromPoint(event.clientX, event.clientY)?.closest<HTMLElement>(".key")
    ?.dataset.button;
  return name ? [name] : [];
}

export function TouchPad({ buttons }: Pick<Port, "buttons">) {
  const fingers = useRef(new Map<number, string[]>()).current;
  const down = useSignal<string[]>([]);
  const track = (event: PointerEvent) => {
    if (event.type === "pointerdown") (event.target as Element).setPointerCapture(event.pointerId);
    if (event.type === "lostpointercapture") fingers.delete(event.pointerId);
    else if (event.type === "pointerdown" || fingers.has(event.pointerId))
      fingers.set(event.pointerId, buttonsUnder(event));
    down.value = [...fingers.values()].flat();
    hold("touch", 0, down.value);
  };
  const keys = (signals: number[]) =>
    signals
      .flatMap((signal) => Object.keys(buttons).filter((name) => buttons[name] === signal))
      .map((name) => (
        <span key={name} class="key" data-button={name} data-down={down.value.includes(name)}>
          {buttonLabel(name).replace("Button ", "").replace("Option", "Opt")}
        </span>
      ));
  return (
    // The pad is hidden from assistive technology, whose users have the keyboard.
    <div
      class="touch-pad"
      aria-hidden
      onPointerDown={track}
      onPointerMove={track}
      onLostPointerCapture={track}
      onContextMenu={(event) => event.preventDefault()}
    >
      <div class="cross">
        {DIRECTIONS.map((name) => (
          <span key={name} class={name} data-down={down.value.includes(name)} />
        ))}
      </div>
      <div class="middle">{keys(MIDDLE)}</div>
      <div class="face">
        {FACE_ROWS.map((row) => (
          <div key={row.join()}>{keys(row)}</div>
        ))}
      </div>
    </div>
  );
}
