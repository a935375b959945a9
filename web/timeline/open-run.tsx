/** Opens a run from a file or a replay link, and asks for its ROM if the library lacks it. */
import { effect } from "@preact/signals";
import { CallError } from "../../worker/calls/errors.ts";
import { putOnStage } from "../play/commands.ts";
import { focused } from "../play/focus.ts";
import { Button, chooseFiles } from "../shell/controls.tsx";
import { closeDialog, showDialog } from "../shell/dialog.tsx";
import { attempt, say } from "../shell/toasts.tsx";
import { openPanel } from "../shell/view.ts";
import { withNotes } from "../shell/wording.ts";
import { callTool } from "../tab/person.ts";
import { owner } from "../tab/tab.ts";

type Source = { link: string } | { file: File };

async function replay(source: Source, rom?: string, romFiles: File[] = []): Promise<void> {
  const [args, files] =
    "link" in source ? [source, romFiles] : [{ path: source.file.name }, [source.file, ...romFiles]];
  const { machine, frame, notes } = await callTool<{ machine: string; frame: number; notes: string[] }>(
    "timeline",
    { op: "import", ...args, rom, timeBudget: 600 },
    { files },
  );
  putOnStage(machine);
  openPanel.value = "timeline";
  say(withNotes(`Standing at frame ${frame}.`, notes));
}

function askForRom(source: Source, need: string): void {
  const onStage = focused.value?.run;
  const use = (rom: string, files?: File[]) => replay(source, rom, files).then(closeDialog);
  const choose = async () => {
    for (const file of await chooseFiles()) await use(`./${file.name}`, [new File([file], `./${file.name}`)]);
  };
  showDialog(
    "This run needs its ROM",
    <>
      <p>{need}</p>
      <div class="row end">
        {onStage && <Button onClick={() => use(onStage.sha1)}>Replay it on {onStage.title}</Button>}
        <Button class="primary" onClick={choose}>
          Choose the ROM
        </Button>
      </div>
    </>,
  );
}

export async function openRun(source: Source): Promise<void> {
  try {
    await replay(source);
  } catch (error) {
    if (!(error instanceof CallError && error.status === 404)) throw error;
    askForRom(source, error.message.replace(/ Add it.*/, ""));
  }
}

export function openReplayLinks(): void {
  const open = () => {
    if (!owner.value || !location.hash.startsWith("#run=")) return;
    const link = location.href;
    // A reload should find the machine where it is by then.
    history.replaceState(null, "", location.pathname + location.search);
    setTimeout(() => attempt(() => openRun({ link })));
  };
  effect(open);
  addEventListener("hashchange", open);
}
