import { FileDown, FileUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { VALUE_TYPES } from "../../../worker/base/memory/reader.ts";
import { noiBeside, SOURCE_FILE, SYMBOL_FILE } from "../../../worker/formats/symbols/file-names.ts";
import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import { Button, chooseFiles, Field, type Fields, Form, List, Select } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { DeclaredTypes, type ListedType } from "./declared-types.tsx";
import { Forget } from "./forget.tsx";
import { openSymbols } from "./open-symbols.ts";

const MOST_TYPES = 200;

interface Listed {
  count: number;
  files?: string[];
  symbols: {
    name: string;
    address?: string;
    type?: string;
    cType?: string;
    value?: number | null;
    summary?: string;
    follows?: string;
  }[];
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
          {found.symbols.map(({ name, address, cType, value, summary }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="mono quiet">
                {address} {cType}
              </td>
              <td class="mono">{summary ?? value}</td>
            </tr>
          ))}
        </List>
      )}
    </>
  );
}

export function Variables({ machine }: PanelProps) {
  const { value } = useLive(machine, () => callOn<Listed>(machine, "symbols", { op: "list", own: true }), []);
  const { value: known } = useLive(
    machine,
    () => callOn<{ types: ListedType[] }>(machine, "symbols", { op: "types", limit: MOST_TYPES }),
    [],
    2000,
  );
  const types = known?.types ?? [];
  const sized = types.filter(({ size }) => size !== undefined).map(({ name }) => name);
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
        {value?.symbols.map(({ name, address, type, cType, value, summary, follows }) => (
          <tr key={name}>
            <th scope="row">{name}</th>
            <td class="mono quiet">
              {address ?? `This build has no ${[follows, cType].filter(Boolean).join(" or no ")}`}{" "}
              {address && (cType ?? type)}
            </td>
            <td class="mono">{summary ?? (value === null ? "invalid" : value)}</td>
            <td>
              <Forget machine={machine} name={name} />
            </td>
          </tr>
        ))}
      </List>
      <Form clears onSubmit={define}>
        <Field name="name" required label="Variable name" hint="lives" />
        <Field name="address" required label="Variable address" hint="$17" />
        <Select
          name="type"
          label="Variable type"
          options={[...new Set([...Object.keys(VALUE_TYPES), ...sized])]}
        />
        <button type="submit">Define</button>
      </Form>
      <DeclaredTypes machine={machine} types={types} />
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
