import { pause } from "../../actions/commands.ts";
import { callOn } from "../../tab/person.ts";
import { type Fields, Form } from "../../ui/controls.tsx";
import { say } from "../../ui/toasts.tsx";
import type { Slot } from "../../workspace/machine-handle.ts";

export function PlaytestBanner({ slot }: { slot: Slot }) {
  const { prompt } = slot.status.value;
  if (prompt === undefined) return null;
  const submit = async ({ note, op }: Fields) => {
    if (op === "note" && note === undefined) throw new Error("Write the note first.");
    const { frame } = await callOn<{ frame: number }>(slot, "playtest", { op, note });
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
        <input
          name="note"
          aria-label="Note"
          placeholder="What did you notice?"
          maxLength={2000}
          autocomplete="off"
          onFocus={() => slot.isRunning && pause(slot)}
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
