import { useLayoutEffect } from "preact/hooks";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { play } from "../../actions/commands.ts";
import { Scrubber } from "../../panels/timeline/scrubber.tsx";
import { focus, isPersonPlaying, shown } from "../../tab/focus.ts";
import { Button } from "../../ui/controls.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { CoreVersionNotice } from "./core-version-notice.tsx";
import { ConsoleKeys } from "./input/console-keys.tsx";
import { type InputTarget, sendInputTo } from "./input/input-target.ts";
import { showsTouchPad, TouchPad } from "./input/touch-pad.tsx";
import { driverOf, Machines } from "./machines.tsx";
import { PlaytestBanner } from "./playtest-banner.tsx";
import { ReplayNotice } from "./replay-notice.tsx";
import { Screen } from "./screen.tsx";
import { SHORTCUTS } from "./shortcuts.tsx";
import { Toolbar } from "./toolbar.tsx";

function Monitor({ machine, isFocused }: { machine: MachineHandle; isFocused: boolean }) {
  const isAlone = shown.value.length === 1;
  const isAgents =
    machine.isAgentAtWork.value || (machine.driver.value ?? machine.record.owner) !== PERSON_SESSION;
  const { hit } = machine.status.value;
  const pause = hit
    ? `Breakpoint ${hit.breakpoint} at ${hit.source ?? hit.symbol ?? hit.pc ?? hit.via}`
    : "Paused";
  return (
    <div class={isFocused && !isAlone ? "monitor focused" : "monitor"}>
      <Screen machine={machine} />
      {!isFocused && (
        <Button class="overlay" onClick={() => focus(machine.name)}>
          {machine.name} · {driverOf(machine)}
        </Button>
      )}
      {isFocused && !isPersonPlaying(machine) && (
        <Button class="overlay" onClick={() => play(machine)}>
          {isAgents && !hit ? "Take the controls" : `${pause} · ${isAgents ? "take the controls" : "go on"}`}
        </Button>
      )}
    </div>
  );
}

function inputTargetOf(machine: MachineHandle): InputTarget {
  return {
    controls: platformById(machine.run.platform),
    send: (port, buttons, holder) => machine.tell((service) => service.setButtons(port, buttons, holder)),
    shortcut(key) {
      const found = SHORTCUTS.find(({ keys }) => keys.includes(key));
      return found && { repeats: found.repeats, run: () => found.run(machine, key) };
    },
  };
}

export function Stage({ machine }: { machine: MachineHandle }) {
  useLayoutEffect(() => sendInputTo(inputTargetOf(machine)), [machine]);
  const all = shown.value;
  const fault = machine.fault.value;
  return (
    <section class={showsTouchPad.value ? "stage touch" : "stage"} aria-label="Stage">
      <Machines />
      <PlaytestBanner machine={machine} />
      <ReplayNotice machine={machine} />
      <CoreVersionNotice machine={machine} />
      {fault && (
        <Notice isError action="Dismiss" onAction={() => (machine.fault.value = undefined)}>
          {fault}
        </Notice>
      )}
      <div class="monitors" style={{ "--columns": Math.ceil(Math.sqrt(all.length)) }}>
        {all.map((other) => (
          <Monitor key={other.run.id} machine={other} isFocused={other === machine} />
        ))}
      </div>
      {showsTouchPad.value && (
        <TouchPad buttons={platformById(machine.run.platform).ports[0]?.buttons ?? {}} />
      )}
      <ConsoleKeys machine={machine} />
      <Scrubber key={machine.run.id} machine={machine} />
      <Toolbar machine={machine} />
    </section>
  );
}
