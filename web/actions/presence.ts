import { computed, effect, signal, untracked } from "@preact/signals";
import { isPersonPlaying, machines, shown } from "../tab/focus.ts";
import { callTool } from "../tab/person.ts";
import { view } from "../tab/view.ts";
import { preference } from "../ui/preference.ts";
import { attempt } from "../ui/toasts.tsx";
import type { MachineHandle } from "../workspace/machine-handle.ts";

export const hasTouchScreen = matchMedia("(pointer: coarse)").matches;
export const pausesWhenHidden = preference("pausesWhenHidden", hasTouchScreen);

/** Pauses a game that the person is playing whenever they cannot see it. */
export function pauseWhenAway(): void {
  const isHidden = signal(document.hidden);
  document.addEventListener("visibilitychange", () => {
    isHidden.value = document.hidden;
  });
  const watched = computed<MachineHandle[]>(() =>
    view.value !== "play" || (isHidden.value && pausesWhenHidden.value) ? [] : shown.value,
  );
  effect(() => {
    const inSight = watched.value;
    untracked(() => {
      for (const machine of machines.value.filter(
        (other) => !inSight.includes(other) && isPersonPlaying(other),
      ))
        void attempt(() => callTool("host", { op: "pause", machine: machine.name }));
    });
  });
}
