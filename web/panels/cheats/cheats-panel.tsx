import { Trash2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { list } from "../../../worker/features/cheats/commands.ts";
import type { CheatReport } from "../../../worker/features/cheats/describe.ts";
import { sayDone, type Undoable } from "../../actions/undo.ts";
import { machines } from "../../tab/focus.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Field, FileButton, Form, IconButton, List } from "../../ui/controls.tsx";
import { LoadError } from "../../ui/lazy.tsx";
import { attempt } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { importCheats } from "./import-cheats.ts";
import { labelOf, MakeCode } from "./make-code.tsx";

const PAGE = 50;
const REFRESH_MS = 400;

type Listed = ResultOf<typeof list>;

/** Lists the codes that are switched on. The tool lists those first, so paging stops at the first that is off. */
async function codesOn(machine: MachineHandle, skip = 0): Promise<string[]> {
  const { cheats, next } = await callOn<Listed>(machine, "cheats", { skip, limit: PAGE });
  const on = cheats.filter(({ status }) => status !== "off").map(({ code }) => code);
  return next === undefined || on.length < cheats.length ? on : [...on, ...(await codesOn(machine, next))];
}

/** The bin returns cheats switched off, so Undo switches on again those that were on. */
async function remove(machine: MachineHandle, what: string, only?: string): Promise<void> {
  const wereOn = (await codesOn(machine)).filter((code) => only === undefined || code === only);
  const which = only === undefined ? { all: true } : { code: only };
  const afterwards = async () => {
    if (!machines.peek().includes(machine)) return;
    for (const code of wereOn) await callOn(machine, "cheats", { op: "apply", code });
  };
  sayDone(`Removed ${what}.`, await callOn<Undoable>(machine, "cheats", { op: "remove", ...which }), {
    afterwards,
  });
}

function Row({ machine, cheat }: PanelProps & { cheat: CheatReport }) {
  const { code, name, status, does = [], notes = [] } = cheat;
  const fails = status === "no effect" || status === "partly on";
  return (
    <li>
      <label>
        <input
          type="checkbox"
          checked={status !== "off"}
          onChange={({ currentTarget: { checked } }) =>
            attempt(() => callOn(machine, "cheats", { op: "apply", code, enabled: checked }))
          }
        />
        <span class={name ? "" : "mono"}>{name ?? code}</span>
      </label>
      <IconButton
        icon={X}
        label={`Remove ${name ?? code}`}
        onClick={() => remove(machine, name ?? code, code)}
      />
      {name && <p class="mono quiet code one-line">{code}</p>}
      {does.length > 0 && <p class="quiet">{does.join("; ")}</p>}
      {notes.length > 0 && (
        <p class={fails ? "error" : "quiet"}>
          {fails && (status === "no effect" ? "No effect. " : "Only partly on. ")}
          {notes.join(" ")}
        </p>
      )}
    </li>
  );
}

export function Panel({ machine }: PanelProps) {
  const [query, setQuery] = useState("");
  const [limit, setLimit] = useState(PAGE);
  const read = () => callOn<Listed>(machine, "cheats", { query, limit });
  const { value, error } = useLive(machine, read, [query, limit], REFRESH_MS);
  const { count = 0, cheats = [], formats = {} } = value ?? {};
  return (
    <>
      <Form clears onSubmit={(fields) => callOn(machine, "cheats", { op: "apply", ...fields })}>
        <Field name="code" required label="Cheat code" hint="Code" spellcheck={false} />
        <Field name="name" label="Cheat name" hint="Name" />
        <button type="submit" class="primary">
          Apply
        </button>
      </Form>
      <div class="row">
        <FileButton onFile={(file) => importCheats(machine, file)}>Import a .cht file</FileButton>
        {count > 0 && query === "" && (
          <Button icon={Trash2} onClick={() => remove(machine, "all cheats")}>
            Remove all
          </Button>
        )}
      </div>
      <LoadError error={error} />
      {(count > 8 || query !== "") && (
        <input
          type="search"
          aria-label="Find a cheat"
          placeholder={`Find among ${count}`}
          value={query}
          onInput={({ currentTarget }) => setQuery(currentTarget.value)}
        />
      )}
      {value && count === 0 && query === "" && (
        <List class="cheats" caption="No cheats yet. This console takes codes like these.">
          {Object.entries(formats).map(([format, example]) => (
            <tr key={format}>
              <th scope="row">{labelOf(format)}</th>
              <td class="mono quiet">{example}</td>
            </tr>
          ))}
        </List>
      )}
      {value && count === 0 && query !== "" && <p class="quiet">No cheat has that text.</p>}
      {count > 0 && (
        <ul class="cheat-list" aria-label="Cheats">
          {cheats.map((cheat) => (
            <Row key={cheat.code} machine={machine} cheat={cheat} />
          ))}
        </ul>
      )}
      {count > cheats.length && <Button onClick={() => setLimit(limit + PAGE)}>Show more of {count}</Button>}
      <MakeCode machine={machine} />
    </>
  );
}
