import { sayDone, type Undoable } from "../../actions/undo.ts";
import { withNotes } from "../../actions/wording.ts";
import { callOn } from "../../tab/person.ts";
import { Field, type Fields, Form } from "../../ui/controls.tsx";
import { inDollars } from "../../ui/format.ts";
import { offer, say } from "../../ui/toasts.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import type { Line } from "./lines.tsx";

/** Changes, names, comments on or hooks one line of the listing. */
export function LineEditor({ machine, line }: PanelProps & { line: Line }) {
  const { address, romOffset, bank, text, bytes, label, comment, kind } = line;
  const where = inDollars(address);
  const edit = async (args: object, done: string) => {
    const { notes } = await callOn<Undoable>(machine, "romPatch", { offset: romOffset, ...args });
    const undo = async () => {
      const undone = await callOn<{ edit: string }>(machine, "romPatch", { op: "undo" });
      say(`Undid the ${inDollars(undone.edit)}.`);
    };
    // Undo takes back the last edit, so only the last one is offered.
    offer(withNotes(done, notes), { Undo: undo }, { topic: "ROM edit" });
  };
  const note = async (args: object, done: string) =>
    sayDone(done, await callOn<Undoable>(machine, "symbols", { address, bank, ...args }));
  const hook = ({ asm, save }: Fields) =>
    edit({ op: "hook", asm, save: save !== undefined, force: true }, `Hooked ${where}.`);
  return (
    <section class="line-editor" aria-label="The chosen line">
      <h2>
        {where} <span class="quiet mono">{bytes.replace(/..(?=.)/g, "$& ")}</span>
      </h2>
      {romOffset && (
        <Form key={text} onSubmit={({ asm }) => edit({ op: "write", asm }, `Changed ${where}.`)}>
          <Field
            name="asm"
            required
            class="mono"
            label="Instruction"
            hint="Instruction"
            defaultValue={text}
            spellcheck={false}
          />
          <button type="submit">Assemble</button>
        </Form>
      )}
      <Form key={`name ${label}`} onSubmit={({ name }) => note({ op: "define", name }, `Named ${where}.`)}>
        <Field name="name" required label="Name" hint="A name for this address" defaultValue={label} />
        <button type="submit">Name</button>
      </Form>
      <Form
        key={`comment ${comment}`}
        onSubmit={({ text = "" }) =>
          note({ op: "comment", text }, text ? "Kept the comment." : "Removed the comment.")
        }
      >
        <textarea
          name="text"
          class="grow"
          rows={1}
          aria-label="Comment"
          placeholder="A comment"
          defaultValue={comment}
        />
        <button type="submit">Comment</button>
      </Form>
      {romOffset && kind !== "data" && (
        <details>
          <summary>Run new code before this line</summary>
          <Form clears class="hook" onSubmit={hook}>
            <textarea name="asm" required class="mono" rows={4} aria-label="New code" spellcheck={false} />
            <div class="row">
              <label class="row grow">
                <input type="checkbox" name="save" defaultChecked />
                Keep the registers and flags
              </label>
              <button type="submit">Hook</button>
            </div>
          </Form>
        </details>
      )}
    </section>
  );
}
