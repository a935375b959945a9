import type { ButtonHTMLAttributes } from "preact";
import { useRef } from "preact/hooks";
import { attempt } from "../../../ui/toasts.tsx";

type Handlers = Pick<
  ButtonHTMLAttributes<HTMLButtonElement>,
  "onPointerDown" | "onLostPointerCapture" | "onKeyDown" | "onKeyUp" | "onBlur" | "onContextMenu"
>;

/** Gives the handlers for a button that acts while it is held. `press` returns the function that releases it. */
export function useHold(press: () => () => unknown): Handlers {
  const release = useRef<(() => unknown) | undefined>(undefined);
  const start = () => {
    release.current ??= press();
  };
  const stop = () => {
    if (release.current) void attempt(release.current);
    release.current = undefined;
  };
  return {
    onPointerDown(event) {
      event.currentTarget.setPointerCapture(event.pointerId);
      start();
    },
    onLostPointerCapture: stop,
    onKeyDown: ({ key }) => (key === " " || key === "Enter") && start(),
    onKeyUp: stop,
    onBlur: stop,
    onContextMenu: (event) => event.preventDefault(),
  };
}
