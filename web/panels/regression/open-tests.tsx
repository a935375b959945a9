import { showDialog } from "../../ui/dialog.tsx";
import { OutcomeView } from "./outcome.tsx";
import { busy, checkRun, outcomes, runTests } from "./test-runs.ts";

function Results() {
  const progress = busy.value?.progress;
  if (busy.value) return <progress aria-label="Frames played" value={progress?.done} max={progress?.total} />;
  return (
    <ul class="stack" aria-label="Results">
      {outcomes.value.map((outcome) => (
        <OutcomeView key={outcome} outcome={outcome} />
      ))}
    </ul>
  );
}

/** Checks captured zips that were dropped on the page. They get a dialog, as the Tests panel needs a game on the stage. */
export function openTests(zips: File[]): Promise<void> {
  if (busy.value) throw new Error("Another test is running. Open these when it has ended.");
  showDialog("Tests", <Results />, () => busy.value?.abort.abort());
  return runTests(zips.map((zip) => checkRun({ path: zip.name, files: [zip] }, undefined)));
}
