import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { splitFileAndLine } from "../../../worker/base/protocol/code-location.ts";
import type { FrameRow } from "../../../worker/base/protocol/variables.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Select } from "../../ui/controls.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { type Breakpoint, Breakpoints } from "../debugger/breakpoints.tsx";
import { MoveBar } from "../debugger/move-bar.tsx";
import { describeHit } from "../debugger/moves.ts";
import { LINE_MOVES } from "./moves.ts";
import { SourceView } from "./source-view.tsx";
import { VariableTree } from "./variable-tree.tsx";
import "./source.css";

const REFRESH_MS = 60;
const MAX_FILES = 1000;

async function look(machine: MachineHandle) {
  const { files } = await callOn<{ files: string[] }>(machine, "symbols", { op: "source", limit: MAX_FILES });
  const { breakpoints } = await callOn<{ breakpoints: Breakpoint[] }>(machine, "breakpoint", { op: "list" });
  if (machine.isRunning || files.length === 0) return { files, breakpoints, frames: [] };
  const { frames } = await callOn<{ frames: FrameRow[] }>(machine, "cpu", { op: "locals", limit: 100 });
  return { files, breakpoints, frames };
}

function Stack({
  frames,
  depth,
  choose,
}: {
  frames: FrameRow[];
  depth: number;
  choose(depth: number): void;
}) {
  return (
    <ol class="stack-frames" aria-label="Call stack">
      {frames.map((frame) => (
        <li key={frame.depth}>
          <Button aria-current={frame.depth === depth} onClick={() => choose(frame.depth)}>
            <span>{frame.function ?? frame.pc}</span>
            <span class="quiet">
              {[frame.inlined && "inlined", frame.interrupted && "interrupted", frame.source]
                .filter(Boolean)
                .join(", ")}
            </span>
          </Button>
        </li>
      ))}
    </ol>
  );
}

export function Panel({ machine }: PanelProps) {
  const { running, hit } = machine.status.value;
  const { value, error } = useLive(machine, () => look(machine), [running], running ? 500 : REFRESH_MS);
  const { files = [], breakpoints = [], frames = [] } = value ?? {};
  const [chosenDepth, chosenFile, showsGlobals] = [
    useSignal<number>(),
    useSignal<string>(),
    useSignal(false),
  ];
  // Between frames the CPU is often in a BIOS or a runtime, so the view starts at the first frame that has a line.
  const frame = frames[chosenDepth.value ?? -1] ?? frames.find(({ source }) => source) ?? frames[0];
  const place = splitFileAndLine(frame?.source);
  useEffect(() => {
    chosenDepth.value = undefined;
  }, [JSON.stringify(frames.map(({ pc, source }) => [pc, source]))]);
  useEffect(() => {
    chosenFile.value = place?.file ?? chosenFile.value;
  }, [frame?.source, frame?.pc]);
  const file = [chosenFile.value, files.find((name) => /(^|\/)main\./.test(name)), files[0]].find(
    (name) => name && files.includes(name),
  );
  if (file === undefined)
    return (
      <p class={error ? "error" : "quiet"}>
        {error ??
          (value &&
            "This game's symbols have no source lines. Add its debug file (.dbg, .cdb or .elf) together with its sources, or use the Debug panel for instructions.")}
      </p>
    );
  const status = running ? "Click a line's number to stop there." : hit ? describeHit(hit) : "";
  return (
    <MoveBar machine={machine} moves={LINE_MOVES} status={status} error={error}>
      <Select label="Source file" value={file} options={files} choose={(name) => (chosenFile.value = name)} />
      <SourceView
        machine={machine}
        file={file}
        breakpoints={breakpoints}
        depth={frame?.depth}
        current={place?.file === file ? { line: place.line, isCaller: frame?.depth !== 0 } : undefined}
      />
      {frame && (
        <>
          <h2>Variables</h2>
          <VariableTree machine={machine} depth={frame.depth} label="Locals" of={{}} />
          <h2>Call stack</h2>
          <Stack frames={frames} depth={frame.depth} choose={(depth) => (chosenDepth.value = depth)} />
        </>
      )}
      <details onToggle={({ currentTarget }) => (showsGlobals.value = currentTarget.open)}>
        <summary>Globals</summary>
        {showsGlobals.value && <VariableTree machine={machine} label="Globals" of={{ globals: true }} />}
      </details>
      <h2>Breakpoints</h2>
      <Breakpoints machine={machine} breakpoints={breakpoints} />
    </MoveBar>
  );
}
