/** Offers to move a string or a packed block that does not fit where it is. */
import { useSignal } from "@preact/signals";
import { X } from "lucide-preact";
import { CallError } from "../../../worker/base/errors.ts";
import { formatAddress } from "../../../worker/base/hex.ts";
import { sayDone } from "../../actions/undo.ts";
import { LONG_BUDGET } from "../../tab/person.ts";
import { IconButton } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { useTask } from "../common/use-task.tsx";
import { act, callRomPatch, type PatchArgs } from "./calls.ts";
import type { EditorProps } from "./finder.tsx";
import { type Pointer, PointerFacts } from "./pointers.tsx";
import { bare } from "./spelling.ts";

interface Moved {
  offset: string;
  pointers: Pointer[];
  left?: Pointer[];
}

interface Props extends EditorProps {
  write: PatchArgs;
  close(): void;
}

function MoveOffer({ machine, cursor, write, close }: Props) {
  // The tool lists candidates where it cannot tell the real pointers itself.
  const candidates = useSignal<Pointer[]>([]);
  const ticked = useSignal<string[]>([]);
  const task = useTask("Move it", async (signal) => {
    const pointers = ticked.value.length > 0 ? ticked.value : undefined;
    try {
      const moved = await callRomPatch<Moved>(
        machine,
        { ...write, move: true, pointers, timeBudget: LONG_BUDGET },
        signal,
      );
      const left = moved.left?.map(({ offset }) => bare(offset)).join(", ");
      const doubt = left ? ` What may be pointers at ${left} still lead to the old place.` : "";
      const done = `Moved it to ${bare(moved.offset)}, and changed ${counted(moved.pointers.length, "pointer")}.`;
      sayDone(done + doubt, { notes: moved.notes });
      cursor.value = Number(moved.offset);
      close();
    } catch (error) {
      if (error instanceof CallError)
        candidates.value = (error.details?.pointers as Pointer[]) ?? candidates.value;
      throw error;
    }
  });
  const tick = (offset: string, isOn: boolean) => {
    ticked.value = [...ticked.value.filter((other) => other !== offset), ...(isOn ? [offset] : [])];
  };
  return (
    <div class="stack rom-move">
      <div class="row">
        <p class="grow" role="alert">
          {write.text ? `“${write.text}”` : "The block"} does not fit at{" "}
          {bare(formatAddress(Number(write.offset)))}, so nothing was written. romtab can put it in free
          space, and change what points at it.
        </p>
        <IconButton icon={X} label="Leave it" onClick={close} />
      </div>
      {candidates.value.length > 0 && (
        <ul class="results" aria-label="Possible pointers">
          {candidates.value.map((pointer) => (
            <li key={pointer} class="row">
              <input
                type="checkbox"
                aria-label={`Change the pointer at ${bare(pointer.offset)}`}
                checked={ticked.value.includes(pointer.offset)}
                onChange={(event) => tick(pointer.offset, event.currentTarget.checked)}
              />
              <PointerFacts machine={machine} pointer={pointer} />
            </li>
          ))}
          <li class="quiet">If you know which of these are real, tick them and move it again.</li>
        </ul>
      )}
      {task}
    </div>
  );
}

/** `write` is like `act`, except that a write which does not fit shows `offer`. */
export function useMovingWrite(editor: EditorProps) {
  const refused = useSignal<PatchArgs | undefined>(undefined);
  const close = () => (refused.value = undefined);
  const write = async (args: PatchArgs, done?: string) => {
    close();
    try {
      await act(editor.machine, args, done);
    } catch (error) {
      if (!(error instanceof CallError && error.details?.canMove)) throw error;
      refused.value = args;
    }
  };
  return { write, offer: refused.value && <MoveOffer {...editor} write={refused.value} close={close} /> };
}
