import { pause } from "../../actions/commands.ts";
import { callOn } from "../../tab/person.ts";
import { Field, type Fields, Form } from "../../ui/controls.tsx";
import { say } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";

export function PlaytestBanner({ machine }: { machine: MachineHandle }) {
  const { prompt } = machine.status.value;
  if (prompt === undefined) return null;
  const submit = async ({ note, op }: Fields) => {
    if (op === "note" && note === undefined) throw new Error("Write the note first.");
    const { frame } = await callOn<{ frame: number }>(machine, "playtest", { op, note });
    say(op === "note" ? `Pinned to frame ${frame}.` : "The agent has the controls again.");
    (document.activeElement as HTMLElement | null)?.blur();
  };
  return (
    <div class="playtest">
      <p role="status">
        <strong>The agent asks:</strong> {prompt}
      </p>
      <Form clears onSubmit={submit}>
        {/* The game waits, so that the note belongs to the frame that the person saw. */}
        <Field
          name="note"
          label="Note"
          hint="What did you notice?"
          maxLength={2000}
          onFocus={() => machine.isRunning && pause(machine)}
        />
        <button type="submit" name="op" value="note">
          Pin note
        </button>
        <button type="submit" name="op" value="stop" class="primary">
          Hand back
        </button>
      </Form>
    </div>
  );
}
