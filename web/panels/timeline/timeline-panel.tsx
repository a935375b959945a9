import { useSignal } from "@preact/signals";
import { FileDown, Link, Trash2 } from "lucide-preact";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { Overview } from "../../../worker/engine/timeline/overview.ts";
import type { linkToRun } from "../../../worker/features/timeline/export-run.ts";
import { openRun } from "../../actions/open-run.tsx";
import { seek } from "../../actions/seek.ts";
import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Field, type Fields, FileButton, Form, IconButton, List } from "../../ui/controls.tsx";
import { Picture } from "../../ui/picture.tsx";
import { say } from "../../ui/toasts.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useOverview } from "./scrubber.tsx";

const MAX_BRANCHES = 30;

function Marks({ machine, marks }: PanelProps & Pick<Overview, "marks">) {
  const unmark = async (mark: string) =>
    sayDone(`Removed ${mark}.`, await callOn<Undoable>(machine, "timeline", { op: "unmark", mark }));
  return (
    <>
      <h2>Marks</h2>
      <List label="Marks">
        {marks.map(({ name, frame, note }) => (
          <tr key={name}>
            <th scope="row">
              <Button class="link" onClick={() => seek(machine, { mark: name })}>
                {name}
              </Button>{" "}
              {note}
            </th>
            <td class="mono quiet">{frame}</td>
            <td>
              <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => unmark(name)} />
            </td>
          </tr>
        ))}
      </List>
      <Form clears onSubmit={({ note }) => callOn(machine, "timeline", { op: "mark", note })}>
        <Field name="note" label="A note for this frame" hint="A note for this frame" />
        <button type="submit">Mark</button>
      </Form>
    </>
  );
}

function Branches({ machine, branches, position }: PanelProps & Pick<Overview, "branches" | "position">) {
  const longest = branches.reduce((most, { end }) => Math.max(most, end.frame), 1);
  const listed = [...branches.entries()].filter(
    ([branch]) => branch === 0 || branch === position.branch || branch >= branches.length - MAX_BRANCHES,
  );
  return (
    <>
      <h2>Branches</h2>
      <div class="branches">
        {listed.map(([branch, { start, end }]) => (
          <Button
            key={branch}
            class="plain"
            aria-pressed={branch === position.branch}
            onClick={() => seek(machine, { branch })}
          >
            <span class="mono">
              <span class="unseen">Branch </span>
              {branch}
            </span>
            <span class="track">
              <i
                style={{
                  marginLeft: `${(start.frame / longest) * 100}%`,
                  width: `${((end.frame - start.frame) / longest) * 100}%`,
                }}
              />
            </span>
            <span class="mono">
              <span class="unseen">, frames {start.frame} to </span>
              {end.frame}
            </span>
          </Button>
        ))}
      </div>
    </>
  );
}

function Review({ machine }: PanelProps) {
  const chart = useSignal<Uint8Array | undefined>(undefined);
  const submit = async ({ expressions = "", from, to, format }: Fields) => {
    const span = { from, to, timeBudget: 600 };
    if (format)
      return callOn(machine, "timeline", { op: "clip", ...span, path: `${machine.run.title}.${format}` });
    const listed = expressions.split(";").filter((text) => text.trim() !== "");
    if (listed.length === 0) throw new Error("Give an expression to chart, such as u8[$17].");
    const { images } = await callOn(machine, "timeline", { op: "chart", ...span, expressions: listed });
    chart.value = images[0]?.bytes;
    return undefined;
  };
  return (
    <>
      <h2>Charts and clips</h2>
      <Form class="stack" onSubmit={submit}>
        <div class="row">
          <Field name="expressions" label="Expressions to chart" hint="lives; u8[$1B]" />
          <button type="submit">Chart</button>
        </div>
        <div class="row">
          <input name="from" inputMode="numeric" aria-label="First frame" placeholder="From frame" />
          <input name="to" inputMode="numeric" aria-label="Last frame" placeholder="To frame" />
          <button type="submit" name="format" value="gif">
            GIF
          </button>
          <button type="submit" name="format" value="webm">
            WebM
          </button>
        </div>
      </Form>
      {chart.value && (
        <div class="figure">
          <Picture bytes={chart.value} alt="The chart" />
        </div>
      )}
    </>
  );
}

function Transfer({ machine }: PanelProps) {
  const path = `${machine.run.title}.romtab-run`;
  const copyLink = async () => {
    const linked = await callOn<ResultOf<typeof linkToRun>>(machine, "timeline", { op: "link", path });
    if (linked.link === null) return say(linked.notes.join(" "));
    await navigator.clipboard.writeText(linked.link);
    say("Copied a link to this frame. It holds no ROM.");
  };
  return (
    <>
      <h2>The run</h2>
      <div class="row">
        <Button icon={Link} onClick={copyLink}>
          Copy a replay link
        </Button>
        <Button icon={FileDown} onClick={() => callOn(machine, "timeline", { op: "export", path })}>
          Export
        </Button>
        <Button
          icon={FileDown}
          onClick={() => callOn(machine, "timeline", { op: "export", path, includeRom: true })}
        >
          Export with the ROM
        </Button>
        <FileButton onFile={(file) => openRun({ file })}>Import a run or movie</FileButton>
      </div>
    </>
  );
}

export function Panel({ machine }: PanelProps) {
  const { value } = useOverview(machine);
  return (
    <>
      {value && <Marks machine={machine} marks={value.marks} />}
      {value && <Branches machine={machine} branches={value.branches} position={value.position} />}
      <Review machine={machine} />
      <Transfer machine={machine} />
    </>
  );
}
