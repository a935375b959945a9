import { FileDown } from "lucide-preact";
import { limits } from "../../../worker/base/limits.ts";
import {
  captureOf,
  listingOf,
  type ReportedFinding,
  summaryOf,
} from "../../../worker/base/protocol/exploration.ts";
import { seek } from "../../actions/seek.ts";
import { callOn } from "../../tab/person.ts";
import { Button, type Fields, Form, IconButton, List } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { LoadError } from "../../ui/lazy.tsx";
import { Picture } from "../../ui/picture.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { captureName } from "../regression/capture-name.ts";
import { searchOn, startSearch, stopSearch } from "./searches.ts";

const EXPRESSIONS = [
  ["invariants", "Must always hold, one a line", "u8[0x17] <= 3"],
  ["cells", "What tells places apart, one a line", "By default, RAM, code and the picture"],
] as const;

function Settings({ fields }: { fields: Fields }) {
  return (
    <>
      {EXPRESSIONS.map(([name, label, hint]) => (
        <label key={name}>
          {label}
          <textarea
            class="mono"
            name={name}
            rows={2}
            spellcheck={false}
            placeholder={hint}
            defaultValue={fields[name]}
          />
        </label>
      ))}
      <label>
        Goal
        <input
          class="mono"
          name="goal"
          spellcheck={false}
          placeholder="u8[0x19] == 3"
          defaultValue={fields.goal}
        />
      </label>
      <div class="row">
        <label>
          Frames
          <input
            name="frames"
            type="number"
            required
            min={1}
            max={limits.framesPerCall}
            defaultValue={fields.frames}
          />
        </label>
        <label>
          Seed
          <input name="seed" type="number" min={0} defaultValue={fields.seed} />
        </label>
      </div>
      <label class="option">
        <input name="coverage" type="checkbox" defaultChecked={fields.coverage !== undefined} />
        Watch which code runs
      </label>
    </>
  );
}

function FindingRow({ machine, finding }: PanelProps & { finding: ReportedFinding }) {
  const { mark, detail, frame } = finding;
  const listing = listingOf(finding, { withSource: false });
  const save = () =>
    callOn(machine, "regression", { ...captureOf(finding), path: captureName(machine.run.title, mark) });
  return (
    <tr>
      <th scope="row">
        <Button class="link" onClick={() => seek(machine, { mark })}>
          {mark}
        </Button>{" "}
        {detail}
        {listing.length > 0 && (
          <details open class="last-instructions">
            <summary>Last instructions</summary>
            <pre class="mono">{listing.join("\n")}</pre>
          </details>
        )}
      </th>
      <td class="mono quiet">{frame}</td>
      <td>
        <IconButton icon={FileDown} label={`Save ${mark} as a regression file`} onClick={save} />
      </td>
    </tr>
  );
}

export function Panel({ machine }: PanelProps) {
  const search = searchOn(machine).value;
  const result = search.kind === "done" ? search.result : undefined;
  return (
    <>
      <p class="quiet">
        Plays on from this frame by itself, looking for crashes and hangs. The game stays where it is.
      </p>
      <Form class="stack explore" onSubmit={(fields) => startSearch(machine, fields)}>
        <Settings fields={search.fields} />
        <div class="row">
          <button type="submit" class="primary" disabled={search.kind === "running"}>
            Explore
          </button>
          {search.kind === "running" && (
            <>
              <progress
                class="grow"
                aria-label="Frames explored"
                value={search.progress.done}
                max={search.progress.total}
              />
              <span class="quiet">{counted(search.progress.done, "frame")}</span>
              <Button onClick={() => stopSearch(machine)}>Stop</Button>
            </>
          )}
        </div>
      </Form>
      {search.kind === "failed" && <LoadError error={search.error} />}
      {result && (
        <>
          <p role="status">{summaryOf(result)}</p>
          <List label="Findings">
            {result.findings.map((finding) => (
              <FindingRow key={finding.mark} machine={machine} finding={finding} />
            ))}
          </List>
          {result.images.map(({ bytes }, at) => (
            <div key={at} class="figure">
              <Picture bytes={bytes} alt="The screens found, each under its frame" />
            </div>
          ))}
        </>
      )}
    </>
  );
}
