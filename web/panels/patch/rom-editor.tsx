import { formatAddress } from "../../../worker/base/hex.ts";
import type { RomPlace } from "../../../worker/features/patching/places.ts";
import type { RomVisit } from "../../actions/show-rom.ts";
import { Field, type Fields, Form } from "../../ui/controls.tsx";
import { COLUMNS, HexTable, pairsOf } from "../common/hex-table.tsx";
import { PageButtons } from "../common/page-buttons.tsx";
import { callRomPatch, useRomPatch } from "./calls.ts";
import type { EditorProps } from "./finder.tsx";
import { useMovingWrite } from "./move-offer.tsx";
import { bare, describePlace } from "./spelling.ts";

const PAGE = COLUMNS * 6;
const TEXT_BYTES = 24;

type Read = RomPlace & { hex: string; was?: string; text?: string };

interface Props extends EditorProps {
  size: number;
  /** The bytes that a link from elsewhere led to. */
  marked: RomVisit | undefined;
}

function Bytes({ machine, cursor, marked }: Props) {
  const first = cursor.value - (cursor.value % PAGE);
  const { value } = useRomPatch<Read>(machine, { op: "read", offset: first, length: PAGE }, [first]);
  if (!value) return null;
  const original = pairsOf(value.was ?? value.hex);
  const isMarked = (offset: number) =>
    marked && offset >= marked.offset && offset < marked.offset + (marked.length ?? 1);
  const cells = pairsOf(value.hex).map((byte, at) => ({
    byte,
    offset: Number(value.offset) + at,
    look: byte !== original[at] ? "changed" : isMarked(Number(value.offset) + at) ? "marked" : "",
  }));
  const heading = (offset: number) => bare(formatAddress(offset));
  const choose = (offset: number) => (cursor.value = offset);
  return (
    <HexTable label="The ROM file" cells={cells} heading={heading} chosen={cursor.value} choose={choose} />
  );
}

/** An offset is plain hex. An address is "$C06C", "$03:8000" with its bank, or a label. */
function parsePlace(text: string): Record<string, string> {
  const [, bank, address] = /^\$?([\da-f]+):\$?([\da-f]+)$/i.exec(text) ?? [];
  if (address) return { bank: `0x${bank}`, address: `0x${address}` };
  return /^(0x)?[\da-f]+$/i.test(text) ? { offset: `0x${text.replace(/^0x/i, "")}` } : { address: text };
}

export function RomEditor(props: Props) {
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
  const { write, offer } = useMovingWrite(props);
  const submit = ({ content, kind }: Fields) =>
    write({
      op: "write",
      offset,
      ...(kind === "text" ? { text: content, table: table.value } : { hex: content }),
    });
  return (
    <>
      <Form clears onSubmit={go}>
        <Field
          name="place"
          required
          label="Offset or address"
          hint="Offset, $address, bank:address or label"
        />
        <button type="submit">Go</button>
        <PageButtons
          offset={offset - (offset % PAGE)}
          size={PAGE}
          total={size}
          go={(to) => (cursor.value = to)}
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
      <Form clears onSubmit={submit}>
        <Field name="content" required label="What to write" hint="What to write here" />
        <button type="submit" name="kind" value="hex">
          Write bytes
        </button>
        <button type="submit" name="kind" value="text">
          Write text
        </button>
      </Form>
      {offer}
    </>
  );
}
