import { Columns2, X } from "lucide-preact";
import type { ArcadeMachine } from "../../../worker/base/protocol/arcade.ts";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { arcades, focus, focused, focusedArcade, shown, slots, toggleBeside } from "../../tab/focus.ts";
import { callOn } from "../../tab/person.ts";
import { feed, owner } from "../../tab/tab.ts";
import { Button, IconButton } from "../../ui/controls.tsx";
import { confirmed } from "../../ui/dialog.tsx";
import type { Slot } from "../../workspace/machine-handle.ts";

export function driverOf(slot: Slot): string {
  return feed.nameOf(slot.driver.value ?? slot.record.owner);
}

async function close(slot: Slot): Promise<void> {
  const { owner: session } = slot.record;
  const detail = `${feed.nameOf(session)} loaded it, and will have to load it again.`;
  if (session !== PERSON_SESSION && !(await confirmed(`Close ${slot.name}?`, detail, "Close it"))) return;
  await callOn(slot, "host", { op: "unload" });
}

function Name(props: { name: string; title: string; detail: string; isFocused: boolean; isActive: boolean }) {
  return (
    <Button class="plain" aria-current={props.isFocused} onClick={() => focus(props.name)}>
      <span class={props.isActive ? "dot on" : "dot"} />
      <strong>{props.title}</strong>
      <span class="quiet">{props.detail}</span>
    </Button>
  );
}

function Machine({ slot }: { slot: Slot }) {
  const isFocused = slot === focused.value;
  const { running, prompt } = slot.status.value;
  return (
    <li class={isFocused ? "machine focused" : "machine"}>
      <Name
        name={slot.name}
        title={slot.run.title}
        detail={`${slot.name} · ${slot.run.isReplay ? "replay · " : ""}${prompt === undefined ? driverOf(slot) : "waits for you"}`}
        isFocused={isFocused}
        isActive={running || slot.isAgentAtWork.value}
      />
      {!isFocused && (
        <IconButton
          icon={Columns2}
          label={`Watch ${slot.name} side by side`}
          aria-pressed={shown.value.includes(slot)}
          onClick={() => toggleBeside(slot)}
        />
      )}
      <IconButton icon={X} label={`Close ${slot.name}`} onClick={() => close(slot)} />
    </li>
  );
}

function Arcade({ id, title, session, isRunning }: ArcadeMachine) {
  const isFocused = focusedArcade.value?.id === id;
  const stop = async () => {
    if (await confirmed(`Close ${title}?`, "Only the states that were saved will be left of it.", "Close it"))
      owner.value?.arcades.command({ kind: "stop", id });
  };
  return (
    <li class={isFocused ? "machine focused" : "machine"}>
      <Name
        name={id}
        title={title}
        detail={`MAME · ${feed.nameOf(session)}`}
        isFocused={isFocused}
        isActive={isRunning}
      />
      <IconButton icon={X} label={`Close ${title}`} onClick={stop} />
    </li>
  );
}

export function Machines() {
  return (
    <ul class="machines" aria-label="Machines">
      {slots.value.map((slot) => (
        <Machine key={slot.name} slot={slot} />
      ))}
      {arcades.value.map((machine) => (
        <Arcade key={machine.id} {...machine} />
      ))}
    </ul>
  );
}
