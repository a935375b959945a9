import { Columns2, X } from "lucide-preact";
import { PERSON_SESSION } from "../../worker/protocol/wire.ts";
import type { Slot } from "../room/slot.ts";
import { Button, IconButton } from "../shell/controls.tsx";
import { confirmed } from "../shell/dialog.tsx";
import { callOn } from "../tab/person.ts";
import { feed } from "../tab/tab.ts";
import { focus, focused, shown, slots, toggleBeside } from "./focus.ts";

export function driverOf(slot: Slot): string {
  return feed.nameOf(slot.driver.value ?? slot.record.owner);
}

async function close(slot: Slot): Promise<void> {
  const { owner } = slot.record;
  const detail = `${feed.nameOf(owner)} loaded it, and will have to load it again.`;
  if (owner !== PERSON_SESSION && !(await confirmed(`Close ${slot.name}?`, detail, "Close it"))) return;
  await callOn(slot, "host", { op: "unload" });
}

function Machine({ slot }: { slot: Slot }) {
  const isFocused = slot === focused.value;
  const { running, prompt } = slot.status.value;
  return (
    <li class={isFocused ? "machine focused" : "machine"}>
      <Button class="plain" aria-current={isFocused} onClick={() => focus(slot.name)}>
        <span class={running || slot.agentCalls.value > 0 ? "dot on" : "dot"} />
        <strong>{slot.run.title}</strong>
        <span class="quiet">
          {slot.name} · {prompt === undefined ? driverOf(slot) : "waits for you"}
        </span>
      </Button>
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

export function Machines() {
  return (
    <ul class="machines" aria-label="Machines">
      {slots.value.map((slot) => (
        <Machine key={slot.name} slot={slot} />
      ))}
    </ul>
  );
}
