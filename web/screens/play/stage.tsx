import { useLayoutEffect } from "preact/hooks";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { play } from "../../actions/commands.ts";
import { Scrubber } from "../../panels/timeline/scrubber.tsx";
import { focus, isPersonPlaying, shown } from "../../tab/focus.ts";
import { Button } from "../../ui/controls.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { Slot } from "../../workspace/machine-handle.ts";
import { ConsoleKeys } from "./input/console-keys.tsx";
import { type Seat, sitAt } from "./input/seat.ts";
import { showsTouchPad, TouchPad } from "./input/touch-pad.tsx";
import { driverOf, Machines } from "./machines.tsx";
import { PlaytestBanner } from "./playtest-banner.tsx";
import { ReplayNotice } from "./replay-notice.tsx";
import { Screen } from "./screen.tsx";
import { SHORTCUTS } from "./shortcuts.tsx";
import { Toolbar } from "./toolbar.tsx";

function Monitor({ slot, isFocused, isAlone }: { slot: Slot; isFocused: boolean; isAlone: boolean }) {
  const isAgents = slot.isAgentAtWork.value || (slot.driver.value ?? slot.record.owner) !== PERSON_SESSION;
  return (
    <div class={isFocused && !isAlone ? "monitor focused" : "monitor"}>
      <Screen slot={slot} />
      {!isFocused && (
        <Button class="overlay" onClick={() => focus(slot.name)}>
          {slot.name} · {driverOf(slot)}
        </Button>
      )}
      {isFocused && !isPersonPlaying(slot) && (
        <Button class="overlay" onClick={() => play(slot)}>
          {isAgents ? "Take the controls" : "Paused · go on"}
        </Button>
      )}
    </div>
  );
}

function seatAt(slot: Slot): Seat {
  return {
    controls: platformById(slot.run.platform),
    send: (port, buttons, holder) => slot.tell((service) => service.setButtons(port, buttons, holder)),
    shortcut(key) {
      const found = SHORTCUTS.find(({ keys }) => keys.includes(key));
      return found && { repeats: found.repeats, run: () => found.run(slot, key) };
    },
  };
}

export function Stage({ slot }: { slot: Slot }) {
  useLayoutEffect(() => sitAt(seatAt(slot)), [slot]);
  const all = shown.value;
  const fault = slot.fault.value;
  return (
    <section class={showsTouchPad.value ? "stage touch" : "stage"} aria-label="Stage">
      <Machines />
      <PlaytestBanner slot={slot} />
      <ReplayNotice slot={slot} />
      {fault && (
        <Notice isError action="Dismiss" onAction={() => (slot.fault.value = undefined)}>
          {fault}
        </Notice>
      )}
      <div class="monitors" style={{ "--columns": Math.ceil(Math.sqrt(all.length)) }}>
        {all.map((other) => (
          <Monitor key={other.run.id} slot={other} isFocused={other === slot} isAlone={all.length === 1} />
        ))}
      </div>
      {showsTouchPad.value && <TouchPad buttons={platformById(slot.run.platform).ports[0]?.buttons ?? {}} />}
      <ConsoleKeys slot={slot} />
      <Scrubber key={slot.run.id} slot={slot} />
      <Toolbar slot={slot} />
    </section>
  );
}
