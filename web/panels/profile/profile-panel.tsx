import { useSignal } from "@preact/signals";
import { Download } from "lucide-preact";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { profile } from "../../../worker/features/debugger/profile/profile.ts";
import { seek } from "../../actions/seek.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Choice, Field } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useTask } from "../common/use-task.tsx";
import { DataRead } from "./data-read.tsx";
import { FlameGraph } from "./flame-graph.tsx";
import { FrameStrip } from "./frame-strip.tsx";
import "./profile.css";

const LENGTHS = { "60": "60 frames", "600": "600 frames", "3600": "3,600 frames" };

type Profile = ResultOf<typeof profile> & { idle: string | undefined };

function Result({ machine, result }: PanelProps & { result: Profile }) {
  const { from, to, idle, idlePercent, idlePercents = [], overran = [], overrunFrames, notes = [] } = result;
  /** The profile of one frame, while the graph shows that alone. */
  const single = useSignal<ResultOf<typeof profile> | undefined>(undefined);
  const { frame } = machine.status.value;
  const ask = (args: Record<string, unknown>) =>
    callOn<ResultOf<typeof profile>>(machine, "watch", { op: "profile", idle, limit: 1, ...args });
  const showFrame = async () => (single.value = await ask({ from: frame, to: frame + 1, tree: true }));
  const shown = single.value ?? result;
  return (
    <>
      <p role="status">
        Frames {from} to {to} were {idlePercent}% idle.{" "}
        {overrunFrames !== undefined && (
          <span class={overrunFrames > 0 ? "error" : ""}>
            {overrunFrames > 0 ? counted(overrunFrames, "frame") : "None"} overran.
          </span>
        )}
      </p>
      {notes.map((note) => (
        <p key={note} class="quiet">
          {note}
        </p>
      ))}
      <FrameStrip
        {...{ from, idlePercents, overran }}
        current={frame}
        go={(to) => seek(machine, { frame: to })}
      />
      <div class="row">
        {single.value && <Button onClick={() => (single.value = undefined)}>Show all the frames</Button>}
        {frame >= from && frame < to && frame !== single.value?.from && (
          <Button onClick={showFrame}>Show only frame {frame}</Button>
        )}
        <Button
          icon={Download}
          onClick={() =>
            ask({ from: shown.from, to: shown.to, path: `${machine.run.title}.speedscope.json` })
          }
        >
          For speedscope
        </Button>
      </div>
      <FlameGraph
        key={`${shown.from} ${shown.to}`}
        name={single.value ? `Work in frame ${shown.from}` : "All work"}
        tree={shown.tree ?? []}
        cycles={shown.cycles}
      />
    </>
  );
}

export function Panel({ machine }: PanelProps) {
  const frames = useSignal<keyof typeof LENGTHS>("600");
  const named = useSignal("");
  const latest = useSignal<{ result: Profile; key: number } | undefined>(undefined);
  const task = useTask("Profile", async (signal) => {
    const to = machine.status.value.frame;
    if (to === 0) throw new Error("No frame has run yet. Play for a moment first.");
    const idle = named.value.trim() || undefined;
    const args = {
      op: "profile",
      from: Math.max(0, to - Number(frames.value)),
      to,
      idle,
      tree: true,
      limit: 1,
    };
    const result = await callOn<Profile>(machine, "watch", args, { signal });
    latest.value = { result: { ...result, idle }, key: (latest.value?.key ?? 0) + 1 };
  });
  return (
    <div class="stack profile">
      <div class="row">
        <Choice label="The last" state={frames} options={LENGTHS} />
        <Field
          label="A routine or loop that only waits"
          hint="Idle routine (optional)"
          onInput={(event) => (named.value = event.currentTarget.value)}
        />
      </div>
      {task}
      {latest.value ? (
        <Result key={latest.value.key} machine={machine} result={latest.value.result} />
      ) : (
        <p class="quiet">This replays frames that have been played, and shows where their cycles went.</p>
      )}
      <h2>Data that was read</h2>
      <DataRead machine={machine} />
    </div>
  );
}
