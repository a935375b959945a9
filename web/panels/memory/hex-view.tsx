import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import { hexDigits } from "../../../worker/base/hex.ts";
import type { listRegions } from "../../../worker/features/memory/access.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Field, type Fields, Form, Select } from "../../ui/controls.tsx";
import { typedHex } from "../../ui/format.ts";
import { useAsync } from "../../ui/use-async.ts";
import { COLUMNS, type HexCursor, HexTable, pairsOf } from "../common/hex-table.tsx";
import { PageButtons } from "../common/page-buttons.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { goToWriter } from "../debugger/moves.ts";
import { askOrigin } from "../origin/inquiry.ts";
import { OriginView } from "../origin/origin-view.tsx";

const PAGE = COLUMNS * 12;

type Regions = ResultOf<typeof listRegions>;
type RegionInfo = Regions["regions"][number];

const baseOf = ({ address }: RegionInfo) => Number(address ?? 0);

type RowsProps = PanelProps & HexCursor & { region: RegionInfo; start: number };

function Rows({ machine, region, start, ...choice }: RowsProps) {
  const last = useRef({ place: "", bytes: [] as string[] });
  const note = useSignal("");
  const read = async () => {
    const length = Math.min(PAGE, region.size - start);
    const args = { op: "read", region: region.name, offset: start, length };
    const { hex, notes = [] } = await callOn<{ hex: string; notes?: string[] }>(machine, "memory", args);
    const now = { place: `${region.name} ${start}`, bytes: pairsOf(hex) };
    const before = last.current.place === now.place ? last.current.bytes : now.bytes;
    last.current = now;
    note.value = notes.join(" ");
    const lookOf = (byte: string, at: number) =>
      byte !== before[at] ? "changed" : byte === "00" ? "quiet" : "";
    return now.bytes.map((byte, at) => ({ byte, offset: start + at, look: lookOf(byte, at) }));
  };
  const { value: cells = [], error } = useLive(machine, read, [region.name, start]);
  if (error) return <p class="error">{error}</p>;
  const heading = (offset: number) => hexDigits(baseOf(region) + offset, 4);
  return (
    <HexTable label={region.description} note={note.value} cells={cells} heading={heading} {...choice} />
  );
}

export function HexView({ machine }: PanelProps) {
  const { value } = useAsync(() => callOn<Regions>(machine, "memory", { op: "regions" }), [machine]);
  const regions = value?.regions.filter(({ size }) => size > 0) ?? [];
  const place = useSignal({ name: "", offset: 0 });
  const writeNote = useSignal("");
  const region = regions.find(({ name }) => name === place.value.name) ?? regions[0];
  if (!region) return null;
  const { offset } = place.value;
  const go = (to: number, name = region.name) => (place.value = { name, offset: to });
  const submit = async ({ address = "", hex }: Fields) => {
    const number = Number(typedHex(address));
    const holds = (other: RegionInfo) => number >= baseOf(other) && number < baseOf(other) + other.size;
    const found = [region, ...regions.filter((other) => other.address)].find(holds);
    if (!found) throw new Error(`"${address}" is not a hex address in any region here.`);
    const target = go(number - baseOf(found), found.name);
    const write = { op: "write", region: target.name, offset: target.offset, hex };
    const { notes = [] } = hex ? await callOn<{ notes?: string[] }>(machine, "memory", write) : {};
    writeNote.value = notes.join(" ");
  };
  const byte = { region: region.name, offset };
  const title = `The byte at $${hexDigits(baseOf(region) + offset, 4)} of ${region.name}`;
  const start = offset - (offset % PAGE);
  return (
    <>
      <div class="row">
        <Select
          class="grow"
          label="Region"
          value={region.name}
          options={regions.map(({ name, description }) => [name, `${name}: ${description}`])}
          choose={(name) => go(0, name)}
        />
        <PageButtons offset={start} size={PAGE} total={region.size} go={go} />
      </div>
      <Rows machine={machine} region={region} start={start} chosen={offset} choose={go} />
      <Form onSubmit={submit}>
        <input name="address" aria-label="Address in hex" value={hexDigits(baseOf(region) + offset, 4)} />
        <Field name="hex" label="Bytes to write" hint="Bytes to write" />
        <button type="submit">Go or write</button>
      </Form>
      <div class="row">
        <Button onClick={() => goToWriter(machine, byte)}>Who wrote this?</Button>
        <Button onClick={() => askOrigin(machine, { title, subjects: [byte] })}>
          Where did this come from?
        </Button>
      </div>
      {writeNote.value && <p class="quiet">{writeNote.value}</p>}
      <OriginView machine={machine} />
    </>
  );
}
