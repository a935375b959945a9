import { useSignal } from "@preact/signals";
import type { TargetedMouseEvent } from "preact";
import { attempt } from "../../ui/toasts.tsx";

/** A frame can be far narrower than a pixel, so the pointer finds an overrun from this many pixels away. */
const SNAP_PIXELS = 4;

interface StripProps {
  from: number;
  idlePercents: number[];
  overran: number[];
  /** The frame that the machine is at. */
  current: number;
  go(frame: number): unknown;
}

/** Shows the busy share of each frame, and marks those that overran. */
export function FrameStrip({ from, idlePercents, overran, current, go }: StripProps) {
  const last = from + idlePercents.length - 1;
  const within = (frame: number) => Math.max(from, Math.min(last, frame));
  const pointed = useSignal<number | undefined>(undefined);
  const frame = pointed.value ?? within(current);
  const text = `Frame ${frame}: ${100 - (idlePercents[frame - from] ?? 0)}% busy${overran.includes(frame) ? ", overran" : ""}`;

  const frameAt = ({ clientX, currentTarget }: TargetedMouseEvent<HTMLElement>) => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const perPixel = idlePercents.length / width;
    const exact = within(from + Math.floor((clientX - left) * perPixel));
    const distance = (other: number) => Math.abs(other - exact);
    return (
      overran
        .filter((late) => distance(late) <= SNAP_PIXELS * perPixel)
        .sort((a, b) => distance(a) - distance(b))[0] ?? exact
    );
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const next = {
      ArrowLeft: frame - 1,
      ArrowRight: frame + 1,
      ArrowUp: overran.find((late) => late > frame) ?? frame,
      ArrowDown: overran.findLast((late) => late < frame) ?? frame,
      Home: from,
      End: last,
      Enter: frame,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    pointed.value = within(next);
    if (event.key === "Enter") void attempt(() => go(frame));
  };
  const lines = (frames: number[]) => frames.map((one) => `M${one - from + 0.5} 0v100`).join("");
  return (
    <div>
      <div
        class="frame-strip"
        role="slider"
        tabIndex={0}
        aria-label="Each frame's busy share. Up and down find overruns, and Enter goes to the frame"
        aria-valuemin={from}
        aria-valuemax={last}
        aria-valuenow={frame}
        aria-valuetext={text}
        onKeyDown={onKeyDown}
        onPointerMove={(event) => (pointed.value = frameAt(event))}
        onPointerLeave={() => (pointed.value = undefined)}
        onClick={(event) => {
          const chosen = frameAt(event);
          void attempt(() => go(chosen));
        }}
      >
        <svg viewBox={`0 0 ${idlePercents.length} 100`} preserveAspectRatio="none" aria-hidden="true">
          <path class="busy" d={`M0 100${idlePercents.map((idle) => `V${idle}h1`).join("")}V100z`} />
          <path class="overran" d={overran.map((late) => `M${late - from} 0h1v100h-1z`).join("")} />
          <path class="pointed" d={lines([frame])} />
        </svg>
      </div>
      <p class="quiet mono">{text}</p>
    </div>
  );
}
