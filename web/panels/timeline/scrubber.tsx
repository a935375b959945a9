import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { Overview } from "../../../worker/engine/timeline/overview.ts";
import { seek } from "../../actions/seek.ts";
import { Button } from "../../ui/controls.tsx";
import { Picture } from "../../ui/picture.tsx";
import { attempt } from "../../ui/toasts.tsx";
import type { Loaded } from "../../ui/use-async.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { buttonLabel } from "../common/button-labels.ts";
import { useLive } from "../common/use-live.ts";

const REFRESH_MS = 400;
const percent = (part: number) => `${part * 100}%`;

export function useOverview(machine: MachineHandle): Loaded<Overview> {
  return useLive(machine, () => machine.use((service) => service.overview()), [], REFRESH_MS);
}

function Lanes({ lanes }: Pick<Overview, "lanes">) {
  return (
    <svg
      class="lanes"
      viewBox={`0 0 1 ${Math.max(4, lanes.length)}`}
      preserveAspectRatio="none"
      role="img"
      aria-label="When each button was down"
    >
      {lanes.map(({ port, button, spans }, lane) => (
        <path
          key={`${port} ${button}`}
          style={{ "--hue": 255 + lane * 67 }}
          d={spans
            .map(([from, to]) => `M${from} ${lane + 0.1}h${Math.max(0.002, to - from)}v.8H${from}z`)
            .join("")}
        >
          <title>{`${buttonLabel(button)}, player ${port + 1}`}</title>
        </path>
      ))}
    </svg>
  );
}

export function Scrubber({ machine }: { machine: MachineHandle }) {
  const { value } = useOverview(machine);
  /** This is the frame that the person has dragged to. Seeks run one at a time, each to the latest such frame. */
  const wanted = useSignal<number | undefined>(undefined);
  const isSeeking = useRef(false);
  const { frame } = machine.status.value;
  const { pictures = [], lanes = [], marks = [], events = [], endFrame = 0 } = value ?? {};
  const length = Math.max(1, endFrame, frame);
  const dragTo = async (target: number) => {
    wanted.value = target;
    if (isSeeking.current) return;
    isSeeking.current = true;
    for (let reached: number | undefined; reached !== wanted.value; ) {
      reached = wanted.value;
      // The right edge means the very end of the branch, after any pokes in its last frame.
      const isEnd = value && reached !== undefined && reached >= Math.max(endFrame, frame);
      await attempt(() => seek(machine, isEnd ? { branch: value.position.branch } : { frame: reached }));
    }
    [wanted.value, isSeeking.current] = [undefined, false];
  };
  return (
    <div class="scrubber">
      <div class="film">
        {pictures.map((png, at) => (
          <span key={at}>{png && <Picture bytes={png} alt="" />}</span>
        ))}
        <input
          type="range"
          aria-label="Timeline"
          aria-valuetext={`Frame ${frame} of ${length}`}
          min={0}
          max={Math.max(endFrame, frame)}
          value={wanted.value ?? frame}
          onInput={(event) => dragTo(event.currentTarget.valueAsNumber)}
        />
      </div>
      <Lanes lanes={lanes} />
      {events.map((event) => (
        <i
          key={event.frame}
          style={{ left: percent(event.frame / length) }}
          title={`${event.kind} at frame ${event.frame}`}
        />
      ))}
      {marks
        .filter(({ isOnBranch }) => isOnBranch)
        .map(({ name, frame, note }) => (
          <Button
            key={name}
            class="flag"
            style={{ left: percent(frame / length) }}
            title={`${name} ${note}`}
            aria-label={`Mark ${name}`}
            onClick={() => seek(machine, { mark: name })}
          />
        ))}
    </div>
  );
}
