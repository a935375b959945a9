import { signal, useSignal } from "@preact/signals";
import { FileCheck, FileDown, FolderOpen, GitCompare, Square } from "lucide-preact";
import { withNotes } from "../../actions/wording.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Check, chooseFiles, type Fields, Form, Select } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { say } from "../../ui/toasts.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { captureName } from "./capture-name.ts";
import { testsAmong } from "./chosen-files.ts";
import { OutcomeView } from "./outcome.tsx";
import { busy, checkRun, compareRun, outcomes, runTests } from "./test-runs.ts";

const usesOpenBuild = signal(false);

function listOf(text: string | undefined): string[] | undefined {
  const items = text?.split(";").map((item) => item.trim());
  return items?.some(Boolean) ? items.filter(Boolean) : undefined;
}

function Expressions({ label, name, example }: { label: string; name: string; example: string }) {
  return (
    <label class="regression-field">
      {label}
      <input name={name} placeholder={example} spellcheck={false} autocapitalize="off" />
    </label>
  );
}

function Capture({ machine }: PanelProps) {
  const { value: status } = useLive(
    machine,
    () => callOn<{ marks: { name: string }[] }>(machine, "timeline", { limit: 200 }),
    [machine.changes.value],
    2000,
  );
  const marks = (status?.marks ?? []).map(({ name }): [string, string] => [name, `Up to ${name}`]);
  const capture = async ({ mark, expect, invariants }: Fields) => {
    const path = captureName(machine.run.title, mark);
    const args = { op: "capture", path, mark, expect: listOf(expect), invariants: listOf(invariants) };
    const { steps, notes } = await callOn<{ steps: number; notes: string[] }>(machine, "regression", args);
    say(withNotes(`Captured ${counted(steps, "step")}.`, notes));
  };
  return (
    <Form class="stack" onSubmit={capture}>
      <Expressions label="Expect at the end" name="expect" example="u8[0x18]; u8[0x17] > 0" />
      <Expressions label="True after every frame" name="invariants" example="u8[0x17] <= 3" />
      <div class="row">
        <Select name="mark" class="grow" label="Up to" options={[["", "Up to now"], ...marks]} />
        <button type="submit">
          <FileDown size={18} aria-hidden />
          Capture this run
        </button>
      </div>
    </Form>
  );
}

export function Panel({ machine }: PanelProps) {
  const usesFile = useSignal(false);
  const chosenBuild = useSignal<File | undefined>(undefined);
  const running = busy.value;
  const rom = usesOpenBuild.value ? machine.run.sha1 : undefined;
  const check = async (options: Parameters<typeof chooseFiles>[0]) =>
    runTests((await testsAmong(await chooseFiles(options))).map((test) => checkRun(test, rom)));
  const chooseBuild = async () => {
    chosenBuild.value = (await chooseFiles())[0] ?? chosenBuild.value;
  };
  const compare = async ({ expressions }: Fields) => {
    const tests = usesFile.value ? await testsAmong(await chooseFiles({ multiple: true })) : [undefined];
    const args = { rom, expressions: listOf(expressions) };
    await runTests(tests.map((test) => compareRun(machine, test, chosenBuild.value as File, args)));
  };
  return (
    <>
      <h2>Check</h2>
      <p class="quiet">Choose a captured zip, or a *.playtest.json with its ROM and pictures.</p>
      <div class="row">
        <Button icon={FileCheck} disabled={!!running} onClick={() => check({ multiple: true })}>
          Check files
        </Button>
        <Button icon={FolderOpen} disabled={!!running} onClick={() => check({ webkitdirectory: true })}>
          Check a folder
        </Button>
      </div>
      <Check label="On the open game, not the file's own ROM" state={usesOpenBuild} />
      {running && (
        <div class="row">
          <progress
            class="grow"
            aria-label="Frames played"
            value={running.progress?.done}
            max={running.progress?.total}
          />
          <Button icon={Square} onClick={() => running.abort.abort()}>
            Stop
          </Button>
        </div>
      )}
      <ul class="stack" aria-label="Results" aria-live="polite">
        {outcomes.value.map((outcome) => (
          <OutcomeView key={outcome} outcome={outcome} />
        ))}
      </ul>
      <h2>Capture</h2>
      <Capture machine={machine} />
      <h2>Compare two builds</h2>
      <Form class="stack" onSubmit={compare}>
        <Expressions
          label="Compare these, not the picture and RAM"
          name="expressions"
          example="u8[0x18]; u8[0x17]"
        />
        <Check label="On a regression file's inputs, not this run's" state={usesFile} />
        <div class="row">
          <Button icon={FolderOpen} onClick={chooseBuild}>
            {chosenBuild.value?.name ?? "Choose the other build"}
          </Button>
          <button type="submit" disabled={!!running || !chosenBuild.value}>
            <GitCompare size={18} aria-hidden />
            Compare
          </button>
        </div>
      </Form>
    </>
  );
}
