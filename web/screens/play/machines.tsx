import { Columns2, X } from "lucide-preact";
import type { ArcadeMachine } from "../../../worker/base/protocol/arcade.ts";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { arcades, focus, focused, focusedArcade, machines, shown, toggleBeside } from "../../tab/focus.ts";
import { callOn } from "../../tab/person.ts";
import { feed, owner } from "../../tab/tab.ts";
import { Button, IconButton } from "../../ui/controls.tsx";
import { confirmed } from "../../ui/dialog.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export function driverOf(machine: MachineHandle): string {
  return feed.nameOf(machine.driver.value ?? machine.record.owner);
}

async function close(machine: MachineHandle): Promise<void> {
  const { owner: session } = machine.record;
  const detail = `${feed.nameOf(session)} loaded it, and will have to load it again.`;
  if (session !== PERSON_SESSION && !(await confirmed(`Close ${machine.name}?`, detail, "Close it"))) return;
  await callOn(machine, "host", { op: "unload" });
}

function Name(props: { name: string; title: string; detail: string; isFocused: boolean; isActive: boolean }) {
  return (
    <Button class="plain" aria-current={props.isFocused} onClick={() => focus(props.name)}>
      <span class={props.isActive ? "dot on" : "dot"} />
      <strong class="one-line">{props.title}</strong>
      <span class="quiet">{props.detail}</span>
    </Button>
  );
}

function Machine({ machine }: { machine: MachineHandle }) {
  const isFocused = machine === focused.value;
  const { running, prompt } = machine.status.value;
  return (
    <li class={isFocused ? "machine focused" : "machine"}>
      <Name
        name={machine.name}
        title={machine.run.title}
        detail={`${machine.name} · ${machine.run.isReplay ? "replay · " : ""}${prompt === undefined ? driverOf(machine) : "waits for you"}`}
        isFocused={isFocused}
        isActive={running || machine.isAgentAtWork.value}
      />
      {!isFocused && (
        <IconButton
          icon={Columns2}
          label={`Watch ${machine.name} side by side`}
          aria-pressed={shown.value.includes(machine)}
          onClick={() => toggleBeside(machine)}
        />
      )}
      <IconButton icon={X} label={`Close ${machine.name}`} onClick={() => close(machine)} />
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
      {machines.value.map((machine) => (
        <Machine key={machine.name} machine={machine} />
      ))}
      {arcades.value.map((arcade) => (
        <Arcade key={arcade.id} {...arcade} />
      ))}
    </ul>
  );
}
