import { FileDown, Save, Trash2 } from "lucide-preact";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import { NamedStates } from "../../../worker/engine/saves/named-states.ts";
import type { StateSummary } from "../../../worker/engine/storage/records.ts";
import { exportSave, importSave } from "../../actions/battery-saves.ts";
import { importState, loadState, STATE_SLOTS, saveState, slotName } from "../../actions/commands.ts";
import { requireGame } from "../../actions/start-game.ts";
import { sayDone, type Undoable } from "../../actions/undo.ts";
import { machines } from "../../tab/focus.ts";
import { callOn, currentWorkspace } from "../../tab/person.ts";
import { feed } from "../../tab/tab.ts";
import { Button, FileButton, Form, IconButton } from "../../ui/controls.tsx";
import { ago } from "../../ui/format.ts";
import { Picture } from "../../ui/picture.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";

interface Card {
  name: string;
  state?: StateSummary;
  /** Whether this name refers to another state when it is used on this machine. */
  isNamesake?: boolean;
}

function StateCard({ machine, name, state, isNamesake }: PanelProps & Card) {
  const savedBy = state?.savedBy;
  const label = isNamesake ? `${name} (${savedBy})` : name;
  const maker = state?.by === undefined || state.by === PERSON_SESSION ? "" : ` · ${feed.nameOf(state.by)}`;
  const remove = async () =>
    sayDone(`Deleted ${label}.`, await callOn<Undoable>(machine, "state", { op: "delete", name, savedBy }));
  const path = `${machine.run.title} ${label}.state`;
  return (
    <li class="card">
      {state ? (
        <Button
          class="thumbnail"
          aria-label={`Load ${label}`}
          onClick={() => loadState(machine, name, savedBy)}
        >
          <Picture bytes={state.picture} alt="" />
        </Button>
      ) : (
        <div class="thumbnail">
          <span>empty</span>
        </div>
      )}
      <h3 class="one-line" title={label}>
        {label}
      </h3>
      <div class="row">
        <p class="quiet grow">{state && ago(state.savedAt) + maker}</p>
        {!isNamesake && (
          <IconButton icon={Save} label={`Save to ${name}`} onClick={() => saveState(machine, name)} />
        )}
        {state && (
          <IconButton
            icon={FileDown}
            label={`Export ${label}`}
            onClick={() => callOn(machine, "state", { op: "export", name, savedBy, path })}
          />
        )}
        {state && <IconButton icon={Trash2} label={`Delete ${label}`} onClick={remove} />}
      </div>
    </li>
  );
}

/** The numbered slots come first, even when they are empty. */
function cardsOf(byName: StateSummary[][]): Card[] {
  const names = new Set([...STATE_SLOTS.map(slotName), ...byName.flat().map(({ name }) => name)]);
  return [...names].flatMap((name): Card[] => {
    const namesakes = byName.find(([first]) => first?.name === name);
    return namesakes?.map((state, at) => ({ name, state, isNamesake: at > 0 })) ?? [{ name }];
  });
}

export function Panel({ machine }: PanelProps) {
  const sameGame = machines.value.filter(({ run }) => run.game === machine.run.game);
  const { value: byName = [] } = useLive(
    machine,
    () => new NamedStates(machine.run.game, machine.name, PERSON_SESSION, machine.run.isReplay).list(),
    [sameGame.map(({ changes }) => changes.value).join(), currentWorkspace().changes.value],
    1000,
  );
  return (
    <>
      <h2 class="unseen">States</h2>
      <ul class="cards small" aria-label="States">
        {cardsOf(byName).map((card) => (
          <StateCard
            key={JSON.stringify([card.name, card.isNamesake ? card.state?.savedBy : ""])}
            machine={machine}
            {...card}
          />
        ))}
      </ul>
      <Form clears onSubmit={({ name }) => saveState(machine, name)}>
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
        <FileButton onFile={(file) => importState(machine, file)}>Import a state</FileButton>
        <FileButton onFile={async (file) => importSave(await requireGame(machine.run.game), file)}>
          Import a battery save
        </FileButton>
        <Button icon={FileDown} onClick={() => exportSave(machine)}>
          Export the battery save
        </Button>
      </div>
    </>
  );
}
