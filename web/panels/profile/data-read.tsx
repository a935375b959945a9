import { signal } from "@preact/signals";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { coverage } from "../../../worker/features/code-log/coverage.ts";
import { withNotes } from "../../actions/wording.ts";
import { callOn, LONG_BUDGET } from "../../tab/person.ts";
import { Button, Field } from "../../ui/controls.tsx";
import { counted, inDollars } from "../../ui/format.ts";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { RomLink } from "../common/rom-link.tsx";
import { useTask } from "../common/use-task.tsx";

type Coverage = ResultOf<typeof coverage>;
type Range = NonNullable<Coverage["data"]>[number];

const [USUAL_FRAMES, PAGE] = [600, 20];

/** These outlast the panel, so that the person can look for a frame in another, or open one range after another. */
const span = { from: signal(""), to: signal("") };
const latest = signal<{ run: string; found: Coverage } | undefined>(undefined);

function RangeRow({ machine, range }: PanelProps & { range: Range }) {
  const { romOffset, length, read, symbol, frame, by } = range;
  return (
    <li>
      <p>
        <RomLink machine={machine} to={{ offset: Number(romOffset), length }}>
          {inDollars(romOffset)}
        </RomLink>{" "}
        {symbol && `${symbol}, `}
        {read !== undefined && `${read.toLocaleString("en")} of `}
        {counted(length, "byte")} {range.new && <b class="good">new</b>}
      </p>
      <p class="quiet">
        Read in frame {frame.toLocaleString("en")} by{" "}
        {by.map(({ via, pc, ...reader }, at) => (
          <span key={at}>
            {at > 0 && " and "}
            {via && `${via}${pc === null ? "" : ", from "}`}
            {pc !== null && (
              <CodeLink machine={machine} to={{ ...reader, pc }}>
                {reader.symbol ?? inDollars(pc)}
              </CodeLink>
            )}
          </span>
        ))}
      </p>
    </li>
  );
}

/** Lists the ROM's data that the game read in some frames, such as those in which a level loads. */
export function DataRead({ machine }: PanelProps) {
  const ask = (args: object, signal?: AbortSignal) =>
    callOn<Coverage>(machine, "watch", { op: "coverage", data: true, limit: PAGE, ...args }, { signal });
  const task = useTask("List the data", async (signal) => {
    const to = Number(span.to.value || machine.status.value.frame);
    const from = Number(span.from.value || Math.max(0, to - USUAL_FRAMES));
    const { endFrame } = await callOn<{ endFrame: number }>(machine, "host", { op: "status" });
    if (![from, to].every(Number.isInteger) || from < 0 || from >= to || to > endFrame)
      throw new Error(`Give two frames in order, from 0 to ${endFrame}.`);
    latest.value = { run: machine.run.id, found: await ask({ from, to, timeBudget: LONG_BUDGET }, signal) };
  });
  const found = latest.value?.run === machine.run.id ? latest.value.found : undefined;
  const { data = [] } = found ?? {};
  const showMore = async (shown: Coverage) => {
    const next = await ask({ from: shown.from, to: shown.to, skip: data.length });
    latest.value = { run: machine.run.id, found: { ...shown, data: [...data, ...(next.data ?? [])] } };
  };
  const frameField = (end: keyof typeof span, label: string, hint: string) => (
    <Field
      type="number"
      min={0}
      label={label}
      hint={hint}
      value={span[end].value}
      onInput={(event) => (span[end].value = event.currentTarget.value)}
    />
  );
  return (
    <>
      <div class="row">
        Frames {frameField("from", "First frame", `${USUAL_FRAMES} back`)} to{" "}
        {frameField("to", "Last frame", "now")}
      </div>
      {task}
      <p class={found ? "" : "quiet"} role="status">
        {found
          ? withNotes(
              `Frames ${found.from} to ${found.to} read ${counted(found.dataBytes, "byte")} of the ROM, in ${counted(found.dataRanges, "range")}.`,
              found.notes,
            )
          : "To find where a level is kept, give the frames in which it loads. What had not been read before comes first."}
      </p>
      {found && data.length > 0 && (
        <ol class="results" aria-label="Data that was read">
          {data.map((range) => (
            <RangeRow key={range.romOffset} machine={machine} range={range} />
          ))}
        </ol>
      )}
      {found && data.length < found.dataRanges && <Button onClick={() => showMore(found)}>Show more</Button>}
    </>
  );
}
