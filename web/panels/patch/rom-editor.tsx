import { ChevronDown, ChevronUp } from "lucide-preact";
import { formatAddress } from "../../../worker/base/hex.ts";
import type { RomPlace } from "../../../worker/features/patching/places.ts";
import { type Fields, Form, IconButton } from "../../ui/controls.tsx";
import { act, callRomPatch, useRomPatch } from "./calls.ts";
import type { EditorProps } from "./finder.tsx";
import { bare, describePlace } from "./spelling.ts";

const [COLUMNS, ROWS] = [16, 6];
const PAGE = COLUMNS * ROWS;
const TEXT_BYTES = 24;

type Read = RomPlace & { hex: string; was?: string; text?: string };

function Bytes({ machine, cursor }: EditorProps) {
  const first = cursor.value - (cursor.value % PAGE);
  const { value } = useRomPatch<Read>(machine, { op: "read", offset: first, length: PAGE }, [first]);
  if (!value) return null;
  const { hex, was = hex } = value;
  const start = Number(value.offset);
  const cell = (at: number) => {
    const [byte, original] = [hex, was].map((digits) => digits.slice(2 * at, 2 * at + 2));
    return (
      <td key={at} class={byte && byte !== original ? "changed" : ""}>
        {byte && (
          <button
            type="button"
            tabIndex={-1}
            aria-current={start + at === cursor.value}
            onClick={() => (cursor.value = start + at)}
          >
            {byte}
          </button>
        )}
      </td>
    );
  };
  return (
    <table class="hex" aria-label="The ROM file">
      <tbody>
        {Array.from({ length: Math.ceil(hex.length / 2 / COLUMNS) }, (_, row) => (
          <tr key={row}>
            <th scope="row">{bare(formatAddress(start + row * COLUMNS))}</th>
            {Array.from({ length: COLUMNS }, (_, column) => cell(row * COLUMNS + column))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** An offset is plain hex. An address is "$C06C", "$03:8000" with its bank, or a label. */
function parsePlace(text: string): Record<string, string> {
  const [, bank, address] = /^\$?([\da-f]+):\$?([\da-f]+)$/i.exec(text) ?? [];
  if (address) return { bank: `0x${bank}`, address: `0x${address}` };
  return /^(0x)?[\da-f]+$/i.test(text) ? { offset: `0x${text.replace(/^0x/i, "")}` } : { address: text };
}

export function RomEditor(props: EditorProps & { size: number }) {
  const { machine, cursor, table, size } = props;
  const offset = cursor.value;
  const { value: here, error } = useRomPatch<Read>(
    machine,
    { op: "read", offset, length: TEXT_BYTES, table: table.value },
    [offset, table.value],
  );
  const go = async ({ place = "" }: Fields) => {
    const found = await callRomPatch<Read>(machine, { op: "read", ...parsePlace(place.trim()) });
    cursor.value = Number(found.offset);
  };
  const write = ({ content, kind }: Fields) =>
    act(machine, {
      op: "write",
      offset,
      ...(kind === "text" ? { text: content, table: table.value } : { hex: content }),
    });
  const turn = (pages: number) => (cursor.value = offset - (offset % PAGE) + pages * PAGE);
  return (
    <>
      <Form clears onSubmit={go}>
        <input
          name="place"
          required
          aria-label="Offset or address"
          placeholder="Offset, $address, bank:address or label"
          autocomplete="off"
        />
        <button type="submit">Go</button>
        <IconButton
          icon={ChevronUp}
          label="Previous page"
          disabled={offset < PAGE}
          onClick={() => turn(-1)}
        />
        <IconButton
          icon={ChevronDown}
          label="Next page"
          disabled={offset - (offset % PAGE) + PAGE >= size}
          onClick={() => turn(1)}
        />
      </Form>
      <Bytes {...props} />
      {error && <p class="error">{error}</p>}
      {here && (
        <p class="rom-cursor mono">
          {bare(here.offset)} <span class="quiet">{describePlace(here)}</span>
          <span>{here.text}</span>
        </p>
      )}
      <Form clears onSubmit={write}>
        <input
          name="content"
          required
          aria-label="What to write"
          placeholder="What to write here"
          autocomplete="off"
        />
        <button type="submit" name="kind" value="hex">
          Write bytes
        </button>
        <button type="submit" name="kind" value="text">
          Write text
        </button>
      </Form>
    </>
  );
}
