import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, IconButton } from "./controls.tsx";

interface Shown {
  title: string;
  content: ComponentChildren;
  onClose?: (() => void) | undefined;
}

const shown = signal<Shown | undefined>(undefined);

export function showDialog(title: string, content: ComponentChildren, onClose?: () => void): void {
  shown.peek()?.onClose?.();
  shown.value = { title, content, onClose };
}

export function closeDialog(): void {
  document.querySelector("dialog")?.close();
}

/** Asks before something that cannot be undone. */
export function confirmed(question: string, detail: string, verb: string): Promise<boolean> {
  return new Promise((resolve) => {
    const agree = () => {
      resolve(true);
      closeDialog();
    };
    const content = (
      <>
        <p>{detail}</p>
        <div class="row end">
          <Button onClick={closeDialog}>Cancel</Button>
          <button type="button" class="danger" onClick={agree}>
            {verb}
          </button>
        </div>
      </>
    );
    showDialog(question, content, () => resolve(false));
  });
}

function OpenDialog({ title, content, onClose }: Shown) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const closed = () => {
    onClose?.();
    shown.value = undefined;
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={closed}>
      <div class="row spread">
        <h2>{title}</h2>
        <IconButton icon={X} label="Close" onClick={closeDialog} />
      </div>
      {content}
    </dialog>
  );
}

export function Dialog() {
  return shown.value ? <OpenDialog key={shown.value.title} {...shown.value} /> : null;
}
