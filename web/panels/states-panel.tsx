import { FileDown, FileUp, Save, Trash2 } from "lucide-preact";
import { NamedStates } from "../../worker/library/named-states.ts";
import { PERSON_SESSION } from "../../worker/protocol/wire.ts";
import type { StateSummary } from "../../worker/storage/records.ts";
import { OPENERS } from "../library/open-files.ts";
import { loadState, STATE_SLOTS, saveState, slotName } from "../play/commands.ts";
import { Button, chooseFiles, Form, IconButton } from "../shell/controls.tsx";
import { confirmed } from "../shell/dialog.tsx";
import { ago } from "../shell/format.ts";
import { Picture } from "../shell/picture.tsx";
import { callOn } from "../tab/person.ts";
import type { PanelProps } from "./panels.tsx";
import { useLive } from "./use-live.ts";

function StateCard({ slot, name, state }: PanelProps & { name: string; state: StateSummary | undefined }) {
  const remove = async () => {
    if (await confirmed(`Delete ${name}?`, "This cannot be undone.", "Delete"))
      await callOn(slot, "state", { op: "delete", name });
  };
  return (
    <li class="card">
      {state ? (
        <Button class="thumbnail" aria-label={`Load ${name}`} onClick={() => loadState(slot, name)}>
          <Picture bytes={state.picture} alt="" />
        </Button>
      ) : (
        <div class="thumbnail">
          <span>empty</span>
        </div>
      )}
      <h3 title={name}>{name}</h3>
      <div class="row">
        <p class="quiet grow">{state && ago(state.savedAt)}</p>
        <IconButton icon={Save} label={`Save to ${name}`} onClick={() => saveState(slot, name)} />
        {state && (
          <IconButton
            icon={FileDown}
            label={`Export ${name}`}
            onClick={() =>
              callOn(slot, "state", { op: "export", name, path: `${slot.run.title} ${name}.state` })
            }
          />
        )}
        {state && <IconButton icon={Trash2} label={`Delete ${name}`} onClick={remove} />}
      </div>
    </li>
  );
}

export function Panel({ slot }: PanelProps) {
  const { value: states = [] } = useLive(
    slot,
    async () =>
      (await new NamedStates(slot.run.game, slot.name, PERSON_SESSION).list()).map(([state]) => state),
    [slot.changes.value],
    1000,
  );
  const names = new Set([...STATE_SLOTS.map(slotName), ...states.map(({ name }) => name)]);
  const importAs = async (kind: "state" | "battery") => {
    for (const file of await chooseFiles()) await OPENERS[kind](file);
  };
  return (
    <>
      <h2 class="unseen">States</h2>
      <ul class="cards small" aria-label="States">
        {[...names].map((name) => (
          <StateCard key={name} slot={slot} name={name} state={states.find((state) => state.name === name)} />
        ))}
      </ul>
      <Form clears onSubmit={({ name }) => saveState(slot, name)}>
        <input
          name="name"
          required
          maxLength={100}
          aria-label="A new state's name"
          placeholder="A new state's name"
        />
        <button type="submit">Save</button>
      </Form>
      <div class="row">
        <Button icon={FileUp} onClick={() => importAs("state")}>
          Import a state
        </Button>
        <Button icon={FileUp} onClick={() => importAs("battery")}>
          Import a battery save
        </Button>
        <Button
          icon={FileDown}
          onClick={() => callOn(slot, "state", { op: "exportSram", path: `${slot.run.title}.sav` })}
        >
          Export the battery save
        </Button>
      </div>
    </>
  );
}
