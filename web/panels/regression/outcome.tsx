import { base64 } from "@scure/base";
import { FileDown, Play, RefreshCw } from "lucide-preact";
import { captionOf, headline, type Verdict } from "../../../worker/base/protocol/verdict.ts";
import type { Image } from "../../../worker/base/protocol/wire.ts";
import { stemOf } from "../../../worker/features/regression/scenario-file.ts";
import { putOnStage } from "../../actions/commands.ts";
import { callTool, download } from "../../tab/person.ts";
import { Button } from "../../ui/controls.tsx";
import { closeDialog } from "../../ui/dialog.tsx";
import { Picture } from "../../ui/picture.tsx";

export interface Outcome {
  name: string;
  error?: string;
  verdict?: Verdict & { images: Image[]; diverged?: boolean };
  /** The build that was tested, for its replay: a file, or a game in the library. */
  rom?: File | string;
  update?(): Promise<void>;
}

function wordFor({ verdict }: Outcome): string {
  if (!verdict) return "Could not run";
  if (verdict.stopped && verdict.failures.length === 0) return "Unfinished";
  if (verdict.diverged !== undefined) return verdict.diverged ? "They differ" : "No difference";
  if (verdict.updated?.length) return "Updated";
  return verdict.passed ? "Passed" : "Failed";
}

async function watch(run: string, rom: Outcome["rom"]): Promise<void> {
  const [name, files] = rom instanceof File ? [rom.name, [rom]] : [rom, []];
  const args = { op: "import", base64: run, rom: name };
  putOnStage((await callTool<{ machine: string }>("timeline", args, { files })).machine);
  closeDialog();
}

export function OutcomeView({ outcome }: { outcome: Outcome }) {
  const { name, error, verdict, rom, update } = outcome;
  const { failures = [], images = [], notes = [] } = verdict ?? {};
  const run = verdict?.replay?.base64;
  const isUpdatable = failures.every(
    ({ kind, expected }) => kind === "picture" || typeof expected === "number",
  );
  return (
    <li class="stack">
      <h3 class="verdict">
        <span class={verdict?.passed ? "good" : "error"}>{wordFor(outcome)}</span> {name}{" "}
        {verdict && <span class="quiet">({verdict.framesRun} frames)</span>}
      </h3>
      {error && <p class="error">{error}</p>}
      {failures.map((failure) => {
        const image = images[failure.image ?? -1];
        return (
          <figure class="failure" key={headline(failure)}>
            <p>{headline(failure)}</p>
            {image && <Picture bytes={image.bytes} alt={captionOf(failure)} />}
            {image && <figcaption class="quiet">{captionOf(failure)}</figcaption>}
          </figure>
        );
      })}
      {notes.map((note) => (
        <p class="quiet" key={note}>
          {note}
        </p>
      ))}
      {run && (
        <div class="row">
          <Button icon={Play} onClick={() => watch(run, rom)}>
            Open the replay
          </Button>
          <Button icon={FileDown} onClick={() => download(`${stemOf(name)}.romtab-run`, base64.decode(run))}>
            Download the run
          </Button>
          {update && isUpdatable && (
            <Button icon={RefreshCw} onClick={update}>
              Accept the changes
            </Button>
          )}
        </div>
      )}
    </li>
  );
}
