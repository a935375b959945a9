import { useSignal } from "@preact/signals";
import { ChevronLeft, ChevronRight } from "lucide-preact";
import { EVENT_COLOURS } from "../../../worker/features/debugger/events/kinds.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Check, IconButton, Select } from "../../ui/controls.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { EventPlot, type EventRow, type FrameView } from "./event-plot.tsx";
import "./events.css";

const EVERY_EVENT = 1 << 20;

const registerOf = ({ name, address }: EventRow) => (address === undefined ? undefined : (name ?? address));

function look(machine: MachineHandle, args: Record<string, unknown>): Promise<FrameView | undefined> {
  if (machine.isRunning) return Promise.resolve(undefined);
  return callOn<FrameView>(machine, "watch", { op: "events", limit: EVERY_EVENT, ...args });
}

function Legend({ events }: { events: EventRow[] }) {
  return (
    <ul class="row events-legend" aria-label="Legend">
      {Object.entries(EVENT_COLOURS).map(([kind, rgb]) => {
        const { length } = events.filter((event) => event.kind === kind);
        return (
          length > 0 && (
            <li key={kind}>
              <span class="dot" style={{ background: `#${rgb.toString(16)}` }} />{" "}
              {kind === "dma" ? "DMA" : kind} {length}
            </li>
          )
        );
      })}
    </ul>
  );
}

export function Panel({ machine }: PanelProps) {
  const { running, frame: now } = machine.status.value;
  const [hasReads, register, registers] = [useSignal(false), useSignal(""), useSignal<string[]>([])];
  // A frame that the person has chosen stays in view only until the machine moves to another.
  const chosen = useSignal<{ frame: number; machineAt: number } | undefined>(undefined);
  const frame = !running && chosen.value?.machineAt === now ? chosen.value.frame : undefined;
  const args = { frame, kind: hasReads.value ? "all" : undefined, register: register.value || undefined };
  const read = async () => {
    const view = await look(machine, args);
    if (view && !args.register)
      registers.value = [...new Set(view.events.flatMap((event) => registerOf(event) ?? []))].sort();
    return view;
  };
  const { value: view, error } = useLive(machine, read, [running, ...Object.values(args)]);
  const show = (next: number) => (chosen.value = { frame: next, machineAt: now });
  const goTo = async (shown: number, { instructionIndex: instruction }: EventRow) => {
    machine.yieldToPerson();
    await callOn(machine, "timeline", { op: "seek", frame: shown, instruction });
    chosen.value = { frame: shown, machineAt: shown };
  };
  if (running)
    return (
      <div class="stack">
        <p class="quiet">
          This shows where in a frame the game writes to its hardware, and where interrupts come.
        </p>
        <Button onClick={() => callOn(machine, "host", { op: "pause" })}>Pause to see the events</Button>
      </div>
    );
  const shown = view?.shownFrame ?? frame ?? now;
  return (
    <div class="stack events">
      <div class="row">
        <IconButton
          icon={ChevronLeft}
          label="Earlier frame"
          disabled={shown === 0}
          onClick={() => show(shown - 1)}
        />
        <span>Frame {shown}</span>
        <IconButton
          icon={ChevronRight}
          label="Later frame"
          disabled={shown >= (view?.endFrame ?? now)}
          onClick={() => show(shown + 1)}
        />
        <Select
          label="Register"
          value={register.value}
          options={[["", "All registers"], ...registers.value]}
          choose={(name) => (register.value = name)}
        />
        <Check label="Reads" state={hasReads} />
      </div>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {!view && !error && <p class="quiet">Replaying the frame…</p>}
      {view && (
        <>
          <Legend events={view.events} />
          <EventPlot key={view.shownFrame} view={view} goTo={(event) => goTo(view.shownFrame, event)} />
          {view.notes?.map((note) => (
            <p key={note} class="quiet">
              {note}
            </p>
          ))}
        </>
      )}
    </div>
  );
}
