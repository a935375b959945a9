import { hexDigits } from "../../../worker/base/hex.ts";
import { callOn } from "../../tab/person.ts";
import { openPanel } from "../../tab/view.ts";
import { Button, Form } from "../../ui/controls.tsx";
import { typedHex } from "../../ui/format.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { type Breakpoint, Breakpoints } from "./breakpoints.tsx";
import { type Line, Listing } from "./listing.tsx";
import { MoveBar } from "./move-bar.tsx";
import { arrival, describeHit, MOVES, type Place } from "./moves.ts";

const LINES_BEHIND = 4;
const LINES_AHEAD = 8;
const REFRESH_MS = 60;

interface Stack {
  calls: { routine: Place; calledFrom?: Place; interrupted?: Place }[];
  next: Place;
  sourceText?: string;
  instructionIndex: number;
  cycle: number;
  scanline: number | null;
  dot: number | null;
  registers: Record<string, number | string>;
}

async function look(machine: MachineHandle) {
  const { breakpoints } = await callOn<{ breakpoints: Breakpoint[] }>(machine, "breakpoint", { op: "list" });
  if (machine.isRunning) return { breakpoints };
  const stack = await callOn<Stack>(machine, "cpu", { op: "callStack" });
  const behind = await callOn<{ lines: (Place & { text: string })[] }>(machine, "cpu", {
    op: "trace",
    back: true,
    count: LINES_BEHIND,
  });
  const ahead = await callOn<{ lines: Line[] }>(machine, "disasm", { op: "at", count: LINES_AHEAD });
  return {
    breakpoints,
    paused: {
      ...stack,
      behind: behind.lines.map(({ pc, ...line }) => ({ ...line, address: pc })),
      ahead: ahead.lines,
    },
  };
}

function Named({ machine, place }: PanelProps & { place: Place | undefined }) {
  return place ? (
    <CodeLink machine={machine} to={place}>
      {place.symbol ?? place.pc}
    </CodeLink>
  ) : null;
}

function Arrival({ machine }: PanelProps) {
  const { text, writer } = arrival.value ?? {};
  return (
    <>
      {text}{" "}
      {writer && (
        <CodeLink machine={machine} to={writer}>
          Show that code
        </CodeLink>
      )}
    </>
  );
}

function Registers({ machine, registers }: PanelProps & Pick<Stack, "registers">) {
  return (
    <div class="registers">
      {Object.entries(registers).map(([reg, value]) => (
        <Form
          key={reg}
          class="register"
          onSubmit={({ text = "" }) => callOn(machine, "cpu", { op: "setReg", reg, value: typedHex(text) })}
        >
          <label>
            {reg} <input name="text" class="mono" autocomplete="off" value={hexDigits(Number(value))} />
          </label>
        </Form>
      ))}
    </div>
  );
}

function Time({ cycle, scanline, dot }: Pick<Stack, "cycle" | "scanline" | "dot">) {
  return (
    <p class="quiet">
      {scanline === null ? "The display is off" : `Scanline ${scanline}, dot ${dot}`} · cycle{" "}
      {cycle.toLocaleString("en")} of the frame
    </p>
  );
}

export function Panel({ machine }: PanelProps) {
  const { running, hit } = machine.status.value;
  const { value, error } = useLive(machine, () => look(machine), [running], running ? 1000 : REFRESH_MS);
  const { breakpoints = [], paused } = value ?? {};
  const status = running ? (
    "Pause or step to see the code."
  ) : hit ? (
    describeHit(hit)
  ) : (
    <Arrival machine={machine} />
  );
  return (
    <MoveBar machine={machine} moves={MOVES} status={status} error={error}>
      {paused && (
        <>
          <Registers machine={machine} registers={paused.registers} />
          <Time cycle={paused.cycle} scanline={paused.scanline} dot={paused.dot} />
          <h2>Code, at instruction {paused.instructionIndex} of the frame</h2>
          <Listing machine={machine} behind={paused.behind} ahead={paused.ahead} breakpoints={breakpoints} />
          {paused.next.source && (
            <Button
              class="link mono"
              title="Open it in the Source panel"
              onClick={() => (openPanel.value = "source")}
            >
              {paused.next.source} {paused.sourceText}
            </Button>
          )}
          <h2>Call stack</h2>
          <ol class="mono" aria-label="Call stack">
            {paused.calls.map(({ routine, calledFrom, interrupted }) => (
              <li key={routine.pc}>
                <Named machine={machine} place={routine} />{" "}
                <span class="quiet">
                  {calledFrom ? "from" : "interrupting"}{" "}
                  <Named machine={machine} place={calledFrom ?? interrupted} />
                </span>
              </li>
            ))}
          </ol>
          {paused.calls.length === 0 && <p class="quiet">No open call is known.</p>}
        </>
      )}
      <h2>Breakpoints</h2>
      <Breakpoints machine={machine} breakpoints={breakpoints} />
    </MoveBar>
  );
}
