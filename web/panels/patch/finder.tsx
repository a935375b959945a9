import { type Signal, useSignal } from "@preact/signals";
import type { RomPlace } from "../../../worker/features/patching/places.ts";
import { Button, chooseFiles, Field, type Fields, Form } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { callRomPatch, type Table } from "./calls.ts";
import { bare, spaced } from "./spelling.ts";

export interface EditorProps extends PanelProps {
  /** The file offset that the editor is at. */
  cursor: Signal<number>;
  table: Signal<Table>;
}

interface Found {
  count: number;
  matches: (RomPlace & { hex: string; text?: string; step?: number; table?: Record<string, number> })[];
}

function TableChoice({ table }: Pick<EditorProps, "table">) {
  const choose = async () => (table.value = (await chooseFiles())[0] ?? table.value);
  const name = table.value instanceof File ? table.value.name : table.value ? "as found" : "ASCII";
  return (
    <div class="row">
      <p class="quiet grow">Characters: {name}</p>
      {table.value && <Button onClick={() => (table.value = undefined)}>Use ASCII</Button>}
      <Button onClick={choose}>Open a table</Button>
    </div>
  );
}

export function Finder({ machine, cursor, table }: EditorProps) {
  const found = useSignal<Found | undefined>(undefined);
  const isRelative = useSignal(false);
  const find = async ({ query, kind }: Fields) => {
    isRelative.value = kind === "relative";
    const args = { hex: { hex: query }, relative: { text: query, relative: true } }[kind ?? ""];
    found.value = await callRomPatch<Found>(machine, {
      op: "find",
      ...(args ?? { text: query, table: table.value }),
    });
  };
  const go = (match: Found["matches"][number]) => {
    cursor.value = Number(match.offset);
    if (isRelative.value && !match.step) table.value = match.table;
  };
  const { count = 0, matches = [] } = found.value ?? {};
  return (
    <>
      <Form onSubmit={find}>
        <Field name="query" required label="What to find" hint="GAME OVER, or a9 ?? 8d" />
        <select name="kind" aria-label="Kind of search">
          <option value="relative">Relative</option>
          <option value="text">Text</option>
          <option value="hex">Bytes</option>
        </select>
        <button type="submit">Find</button>
      </Form>
      {found.value && (
        <p class="quiet" role="status">
          Found in {counted(count, "place")}
          {count > matches.length && `; these are the first ${matches.length}`}.
        </p>
      )}
      {matches.length > 0 && (
        <ul class="rom-list" aria-label="Matches">
          {matches.map((match) => (
            <li key={`${match.offset} ${match.step}`}>
              <Button class="link" onClick={() => go(match)}>
                {bare(match.offset)}
              </Button>
              <span>{match.text ?? spaced(match.hex)}</span>
            </li>
          ))}
        </ul>
      )}
      <TableChoice table={table} />
    </>
  );
}
