import { FileDown, FileUp, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { VALUE_TYPES } from "../../../worker/base/memory/reader.ts";
import { noiBeside, SOURCE_FILE, SYMBOL_FILE } from "../../../worker/formats/symbols/file-names.ts";
import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import {
  Button,
  chooseFiles,
  Field,
  type Fields,
  Form,
  IconButton,
  List,
  Select,
} from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { openSymbols } from "./open-symbols.ts";

interface Listed {
  count: number;
  files?: string[];
  symbols: { name: string; address?: string; type?: string; value?: number | null; follows?: string }[];
}

function Forget({ machine, name }: PanelProps & { name: string }) {
  const forget = async () =>
    sayDone(`Forgot ${name}.`, await callOn<Undoable>(machine, "symbols", { op: "remove", name }));
  return <IconButton icon={X} label={`Forget ${name}`} onClick={forget} />;
}

/** A build has too many names to list, so they are searched. */
function LoadedNames({ machine, files }: PanelProps & { files: string[] }) {
  const [query, setQuery] = useState("");
  const { value: found } = useLive(
    machine,
    async () => (query === "" ? undefined : callOn<Listed>(machine, "symbols", { op: "list", query })),
    [query],
    2000,
  );
  return (
    <>
      {files.map((name) => (
        <div class="row" key={name}>
          <span class="mono quiet">{name}</span>
          <Forget machine={machine} name={name} />
        </div>
      ))}
      <input
        type="search"
        aria-label="Find a name"
        placeholder="Find a name"
        value={query}
        onInput={({ currentTarget }) => setQuery(currentTarget.value)}
      />
      {found && (
        <List label="Names found" caption={`${found.symbols.length} of ${found.count} found`}>
          {found.symbols.map(({ name, address }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="mono quiet">{address}</td>
            </tr>
          ))}
        </List>
      )}
    </>
  );
}

export function Variables({ machine }: PanelProps) {
  const { value } = useLive(machine, () => callOn<Listed>(machine, "symbols", { op: "list", own: true }), []);
  const define = async (fields: Fields) => {
    const defined = await callOn<Undoable>(machine, "symbols", { op: "define", ...fields });
    if (defined.undo !== undefined) sayDone(`Gave ${fields.name} a new meaning.`, defined);
  };
  const load = async () => {
    const files = await chooseFiles({ multiple: true });
    const names = files.map(({ name }) => name);
    const isSource = (name: string) =>
      SOURCE_FILE.test(name) && (!SYMBOL_FILE.test(name) || noiBeside(name, names));
    const sources = files.filter(({ name }) => files.length > 1 && isSource(name));
    for (const file of files) if (!sources.includes(file)) await openSymbols(machine, file, sources);
  };
  return (
    <>
      <List label="Variables">
        {value?.symbols.map(({ name, address, type, value, follows }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td class="mono quiet">
              {address ?? `This build has no ${follows}`} {address && type}
            </td>
            <td class="mono">{value === null ? "invalid" : value}</td>
            <td>
              <Forget machine={machine} name={name} />
            </td>
          </tr>
        ))}
      </List>
      <Form clears onSubmit={define}>
        <Field name="name" required label="Variable name" hint="lives" />
        <Field name="address" required label="Variable address" hint="$17" />
        <Select name="type" label="Variable type" options={Object.keys(VALUE_TYPES)} />
        <button type="submit">Define</button>
      </Form>
      {value?.files && <LoadedNames machine={machine} files={value.files} />}
      <div class="row">
        <Button icon={FileUp} onClick={load}>
          Load names from a file
        </Button>
        <Button
          icon={FileDown}
          onClick={() => callOn(machine, "symbols", { op: "export", path: `${machine.run.title}.sym` })}
        >
          Export my names
        </Button>
      </div>
    </>
  );
}
