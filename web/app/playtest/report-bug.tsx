import { base64 } from "@scure/base";
import { encodeBugReport } from "../../../worker/engine/timeline/files/bug-report.ts";
import { pause } from "../../actions/commands.ts";
import { callOn, download } from "../../tab/person.ts";
import { type Fields, Form } from "../../ui/controls.tsx";
import { closeDialog, showDialog } from "../../ui/dialog.tsx";
import { Picture } from "../../ui/picture.tsx";
import { say } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

async function send(machine: MachineHandle, { note = "", way }: Fields): Promise<void> {
  const { mark, frame } = await callOn<{ mark: string; frame: number }>(machine, "timeline", {
    op: "mark",
    note,
  });
  const run = base64.decode(
    (await callOn<{ base64: string }>(machine, "timeline", { op: "export", mark })).base64,
  );
  const name = `${machine.run.title} bug at frame ${frame}`;
  // Chrome shares only a few kinds of file, and a zip is not one of them.
  if (way === "share")
    await navigator.share({
      files: [new File([encodeBugReport(note, run)], `${name}.txt`, { type: "text/plain" })],
    });
  else download(`${name}.romtab-run`, run);
  closeDialog();
  say("Thank you. The report holds your note, the picture and every button that led there.");
}

export async function reportBug(machine: MachineHandle): Promise<void> {
  await pause(machine);
  const [picture] = (await callOn(machine, "frame", { op: "screenshot" })).images;
  showDialog(
    "Report a bug",
    <Form class="stack" onSubmit={(fields) => send(machine, fields)}>
      <div class="figure">{picture && <Picture bytes={picture.bytes} alt="The screen now" />}</div>
      <textarea
        name="note"
        required
        rows={3}
        maxLength={2000}
        aria-label="What went wrong?"
        placeholder="What went wrong?"
      />
      <div class="row end">
        <button type="submit" name="way" value="download">
          Download the report
        </button>
        {"canShare" in navigator && (
          <button type="submit" class="primary" name="way" value="share">
            Send it
          </button>
        )}
      </div>
    </Form>,
  );
}
