import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { Button } from "../../../ui/controls.tsx";
import { closeDialog, showDialog } from "../../../ui/dialog.tsx";
import { say, withdraw } from "../../../ui/toasts.tsx";
import { connectedPads, isHatAtRest, type Layout, ownControls, padLayouts } from "./pad-layouts.ts";

const POLL_MS = 16;
/** This wait ignores the rebound of a released stick, and a trigger's return to the other end of its axis. */
const SETTLE_MS = 250;

/** Each standard control, and how the person is asked for it. */
const STEPS: [control: string, request: string][] = [
  ["b12", "Press up on the D-pad."],
  ["b13", "Press down on the D-pad."],
  ["b14", "Press left on the D-pad."],
  ["b15", "Press right on the D-pad."],
  ["b0", "Press the bottom face button."],
  ["b1", "Press the right face button."],
  ["b2", "Press the left face button."],
  ["b3", "Press the top face button."],
  ["b4", "Press the left shoulder button."],
  ["b5", "Press the right shoulder button."],
  ["b8", "Press Select, or Back."],
  ["b9", "Press Start."],
  ["a1-", "Push the left stick up."],
  ["a1+", "Push the left stick down."],
  ["a0-", "Push the left stick left."],
  ["a0+", "Push the left stick right."],
];

/** Calls back with each control that goes down, once the one before has come up. */
function onPresses(id: string, callback: (control: string) => void): () => void {
  const hats = new Set<number>();
  const read = () =>
    connectedPads()
      .filter((pad) => pad.id === id)
      .flatMap((pad) => {
        for (const [axis, value] of pad.axes.entries()) if (isHatAtRest(value)) hats.add(axis);
        return ownControls(pad, (axis) => hats.has(axis));
      });
  let before = read();
  const restingAxes = before.filter((control) => control.startsWith("a"));
  let last = { control: "", downAt: 0 };
  const timer = setInterval(() => {
    const now = read().filter((control) => !restingAxes.includes(control));
    const fresh = now.filter((control) => !before.includes(control));
    before = now;
    if (now.includes(last.control)) last.downAt = performance.now();
    const isSettling = last.control.startsWith("a") && performance.now() - last.downAt < SETTLE_MS;
    const isDiagonal = now.filter((control) => control.startsWith("h")).length > 1;
    const [control] = fresh;
    const isStillDown = now.includes(last.control) && control !== last.control;
    if (control === undefined || isSettling || isDiagonal || isStillDown) return;
    last = { control, downAt: performance.now() };
    callback(control);
  }, POLL_MS);
  return () => clearInterval(timer);
}

function SetUp({ id }: { id: string }) {
  /** The pad's own control for each step so far. A skipped step has none. */
  const answers = useSignal<(string | undefined)[]>([]);
  const isRepeat = useSignal(false);
  const finish = () => {
    const layout: Layout = Object.fromEntries(
      STEPS.flatMap(([control], step) => (answers.value[step] ? [[answers.value[step], control]] : [])),
    );
    padLayouts.value = { ...padLayouts.value, [id]: layout };
    closeDialog();
    withdraw(id);
    say("The gamepad is set up. Controls can set it up again.");
  };
  const answer = (own?: string) => {
    isRepeat.value = own !== undefined && answers.value.includes(own);
    if (isRepeat.value) return;
    answers.value = [...answers.value, own];
    if (answers.value.length === STEPS.length) finish();
  };
  useLayoutEffect(() => onPresses(id, answer), [id]);
  const step = answers.value.length;
  return (
    <div class="stack">
      <p class="quiet">
        {id}. Step {Math.min(step + 1, STEPS.length)} of {STEPS.length}.
      </p>
      <p role="status">
        <strong>{STEPS[step]?.[1]}</strong> {isRepeat.value && "That one is taken. Press another, or skip."}
      </p>
      <div class="row end">
        <Button onClick={() => answer()}>Skip</Button>
        <Button disabled={step === 0} onClick={() => (answers.value = answers.value.slice(0, -1))}>
          Back
        </Button>
        <Button disabled={!answers.value.some(Boolean)} onClick={finish}>
          Finish
        </Button>
      </div>
    </div>
  );
}

export function showPadSetUp(id: string): void {
  showDialog("Set up a gamepad", <SetUp id={id} />);
}
