/** Opens a run from a file or a replay link, and asks for its ROM if the library lacks it. */
import { effect } from "@preact/signals";
import { CallError } from "../../worker/base/errors.ts";
import { focused } from "../tab/focus.ts";
import { callTool } from "../tab/person.ts";
import { owner } from "../tab/tab.ts";
import { openPanel } from "../tab/view.ts";
import { Button, chooseFiles } from "../ui/controls.tsx";
import { closeDialog, showDialog } from "../ui/dialog.tsx";
import { attempt, say } from "../ui/toasts.tsx";
import { putOnStage } from "./commands.ts";
import { plainError, withNotes } from "./wording.ts";

type Source = { link: string } | { file: File };

interface Choice {
  rom?: string;
  files?: File[];
  sameGame?: true;
}

async function replay(source: Source, { files: romFiles = [], ...choice }: Choice): Promise<void> {
  const [args, files] =
    "link" in source ? [source, romFiles] : [{ path: source.file.name }, [source.file, ...romFiles]];
  const { machine, frame, notes } = await callTool<{ machine: string; frame: number; notes: string[] }>(
    "timeline",
    { op: "import", ...args, ...choice, timeBudget: 600 },
    { files },
  );
  putOnStage(machine);
  openPanel.value = "timeline";
  say(withNotes(`Standing at frame ${frame}.`, notes));
}

/** `doubted` is a ROM that only seems to be another game, so the person may overrule its refusal. */
function askForRom(source: Source, need: string, doubted?: Choice): void {
  const onStage = focused.value?.run;
  const use = (choice: Choice) => openRun(source, choice);
  const choose = async () => {
    for (const file of await chooseFiles())
      await use({ rom: `./${file.name}`, files: [new File([file], `./${file.name}`)] });
  };
  showDialog(
    "This run needs its ROM",
    <>
      <p role="alert">{need}</p>
      <div class="row end">
        {doubted && <Button onClick={() => use({ ...doubted, sameGame: true })}>It is the same game</Button>}
        {onStage && !doubted && (
          <Button onClick={() => use({ rom: onStage.sha1 })}>Replay it on {onStage.title}</Button>
        )}
        <Button class="primary" onClick={choose}>
          Choose the ROM
        </Button>
      </div>
    </>,
  );
}

export async function openRun(source: Source, choice: Choice = {}): Promise<void> {
  try {
    await replay(source, choice);
    if (Object.keys(choice).length > 0) closeDialog();
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    const { status, message, details } = error;
    if (status !== 404 && !details?.otherGame) throw error;
    askForRom(source, plainError(message), details?.otherGame === "likely" ? choice : undefined);
  }
}

export function openReplayLinks(): void {
  const open = () => {
    if (!owner.value || !location.hash.startsWith("#run=")) return;
    const link = location.href;
    // The link is removed from the address, so that a reload does not open the run a second time.
    history.replaceState(null, "", location.pathname + location.search);
    setTimeout(() => attempt(() => openRun({ link })));
  };
  effect(open);
  addEventListener("hashchange", open);
}
