import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronUp } from "lucide-preact";
import { useRef } from "preact/hooks";
import { hexDigits } from "../../../worker/base/hex.ts";
import { callOn } from "../../tab/person.ts";
import { Button, type Fields, Form, IconButton } from "../../ui/controls.tsx";
import { useAsync } from "../../ui/use-async.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { goToWriter } from "../debugger/moves.ts";

const COLUMNS = 16;
const PAGE = COLUMNS * 12;

interface RegionInfo {
  name: string;
  size: number;
  address?: string;
  description: string;
}

function Rows({
  machine,
  region,
  start,
  chosen,
  choose,
}: PanelProps & { region: RegionInfo; start: number; chosen: number; choose(offset: number): void }) {
  const last = useRef({ place: "", bytes: [] as string[] });
  const note = useSignal("");
  const read = async () => {
    const length = Math.min(PAGE, region.size - start);
    const { hex, notes = [] } = await callOn<{ hex: string; notes?: string[] }>(machine, "memory", {
      op: "read",
      region: region.name,
      offset: start,
      length,
    });
    const now = { place: `${region.name} ${start}`, bytes: [...(hex.match(/../g) ?? [])] };
    const before = last.current.place === now.place ? last.current.bytes : now.bytes;
    last.current = now;
    note.value = notes.join(" ");
    return now.bytes.map((byte, at) => ({ byte, offset: start + at, changed: byte !== before[at] }));
  };
  const { value: cells = [], error } = useLive(machine, read, [region.name, start]);
  if (error) return <p class="error">{error}</p>;
  return (
    <table class="hex" aria-label={region.description}>
      {note.value && <caption class="quiet">{note.value}</caption>}
      <tbody>
        {cells
          .filter((_, at) => at % COLUMNS === 0)
          .map(({ offset: first }) => (
            <tr key={first}>
              <th scope="row">{hexDigits(Number(region.address ?? 0) + first, 4)}</th>
              {cells
                .filter(({ offset }) => offset >= first && offset < first + COLUMNS)
                .map(({ byte, offset, changed }) => (
                  <td key={offset} class={changed ? "changed" : byte === "00" ? "quiet" : ""}>
                    <button
                      type="button"
                      tabIndex={-1}
                      aria-current={offset === chosen}
                      onClick={() => choose(offset)}
                    >
                      {byte}
                    </button>
                  </td>
                ))}
            </tr>
          ))}
      </tbody>
    </table>
  );
}

export function HexView({ machine }: PanelProps) {
  const { value: regions = [] } = useAsync(
    async () =>
      (await callOn<{ regions: RegionInfo[] }>(machine, "memory", { op: "regions" })).regions.filter(
        ({ size }) => size > 0,
      ),
    [machine],
  );
  const place = useSignal({ name: "", offset: 0 });
  const writeNote = useSignal("");
  const region = regions.find(({ name }) => name === place.value.name) ?? regions[0];
  if (!region) return null;
  const { offset } = place.value;
  const base = Number(region.address ?? 0);
  const go = (to: number, name = region.name) => (place.value = { name, offset: to });
  const submit = async ({ address = "", hex }: Fields) => {
    const number = Number(`0x${address.trim().replace(/^(\$|0x)/i, "")}`);
    const holds = (other: RegionInfo) =>
      number >= Number(other.address ?? 0) && number < Number(other.address ?? 0) + other.size;
    const found = [region, ...regions.filter((other) => other.address)].find(holds);
    if (!found) throw new Error(`"${address}" is not a hex address in any region here.`);
    const target = go(number - Number(found.address ?? 0), found.name);
    const write = { op: "write", region: target.name, offset: target.offset, hex };
    const { notes = [] } = hex ? await callOn<{ notes?: string[] }>(machine, "memory", write) : {};
    writeNote.value = notes.join(" ");
  };
  const start = offset - (offset % PAGE);
  return (
    <>
      <div class="row">
        <select
          class="grow"
          aria-label="Region"
          value={region.name}
          onChange={(event) => go(0, event.currentTarget.value)}
        >
          {regions.map(({ name, description }) => (
            <option key={name} value={name}>
              {name}: {description}
            </option>
          ))}
        </select>
        <IconButton
          icon={ChevronUp}
          label="Previous page"
          disabled={start === 0}
          onClick={() => go(start - PAGE)}
        />
        <IconButton
          icon={ChevronDown}
          label="Next page"
          disabled={start + PAGE >= region.size}
          onClick={() => go(start + PAGE)}
        />
      </div>
      <Rows machine={machine} region={region} start={start} chosen={offset} choose={go} />
      <Form onSubmit={submit}>
        <input name="address" aria-label="Address in hex" value={hexDigits(base + offset, 4)} />
        <input name="hex" aria-label="Bytes to write" placeholder="Bytes to write" autocomplete="off" />
        <button type="submit">Go or write</button>
        <Button onClick={() => goToWriter(machine, { region: region.name, offset })}>Who wrote this?</Button>
      </Form>
      {writeNote.value && <p class="quiet">{writeNote.value}</p>}
    </>
  );
}
