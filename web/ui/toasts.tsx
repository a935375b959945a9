import { signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { messageOf } from "../../worker/base/errors.ts";

const SHOWN_MS = 5000;
const OFFERED_MS = 20_000;
const MOST_SHOWN = 3;
/** The action that Ctrl+Z takes. */
const UNDO = "Undo";

/** A toast's actions, by the labels of their buttons. */
export type Actions = Record<string, (() => unknown) | undefined>;

interface Toast {
  text: string;
  isError?: boolean;
  actions: Actions;
  /** A toast replaces any earlier toast of the same topic. */
  topic: string;
  ms: number | undefined;
}

const toasts = signal<Toast[]>([]);

let rewordError = (message: string) => message;

/** Sets how `attempt` words the errors that it shows. */
export function rewordErrorsWith(reword: typeof rewordError): void {
  rewordError = reword;
}

const hasActions = ({ actions }: Pick<Toast, "actions">) => Object.values(actions).some(Boolean);

function dismiss(toast: Toast): void {
  toasts.value = toasts.peek().filter((other) => other !== toast);
}

/** Removes a toast whose offer no longer holds. */
export function withdraw(topic: string): void {
  toasts.value = toasts.peek().filter((other) => other.topic !== topic);
}

/** Removes the timed toasts that offer Undo, for when there is nothing left to bring back. */
export function withdrawUndos(): void {
  toasts.value = toasts.peek().filter(({ actions, ms }) => !actions[UNDO] || ms === undefined);
}

function show(toast: Toast): void {
  const earlier = toasts.peek().filter(({ topic }) => topic !== toast.topic);
  const leastMissed = earlier.find(({ ms }) => ms === SHOWN_MS) ?? earlier.find(({ ms }) => ms) ?? earlier[0];
  toasts.value = [...earlier.filter((other) => earlier.length < MOST_SHOWN || other !== leastMissed), toast];
}

/** An error stays until it is dismissed. */
export function say(text: string, isError = false): void {
  show({ text, isError, actions: {}, topic: text, ms: isError ? undefined : SHOWN_MS });
}

/** Says something with buttons beside it. One that `stays` waits to be answered or dismissed. */
export function offer(text: string, actions: Actions, { topic = text, stays = false } = {}): void {
  show({ text, actions, topic, ms: stays ? undefined : hasActions({ actions }) ? OFFERED_MS : SHOWN_MS });
}

/** Runs something that the person asked for, and tells them if it fails. */
export async function attempt<Result>(action: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await action();
  } catch (error) {
    say(rewordError(messageOf(error)), true);
    return undefined;
  }
}

function take(toast: Toast, label: string): void {
  dismiss(toast);
  void attempt(() => toast.actions[label]?.());
}

function onKeyDown(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, shiftKey } = event;
  const offers = toasts.peek().filter(hasActions);
  if (offers.length === 0 || document.querySelector("dialog[open]")) return;
  if (key === "F6") {
    event.preventDefault();
    [...document.querySelectorAll<HTMLElement>(".toast .actions button:first-child")].at(-1)?.focus();
  }
  const undoable = offers.findLast(({ actions }) => actions[UNDO]);
  const isTyping = (event.target as Element).matches("textarea, input:not([type=checkbox], [type=range])");
  if (key.toLowerCase() === "z" && (ctrlKey || metaKey) && !shiftKey && undoable && !isTyping) {
    event.preventDefault();
    take(undoable, UNDO);
  }
}

function ShownToast({ toast }: { toast: Toast }) {
  const { text, isError, actions, ms } = toast;
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (ms === undefined) return undefined;
    // An offer stays while it is hovered or focused, or while a dialog or a full screen hides it.
    const isHidden = () => document.hidden || document.querySelector(":modal") !== null;
    const waits = () =>
      hasActions(toast) && (element.current?.matches(":hover, :focus-within") || isHidden());
    const timer = setInterval(() => waits() || dismiss(toast), ms);
    return () => clearInterval(timer);
  }, [toast]);
  const labels = Object.keys(actions).filter((label) => actions[label]);
  return (
    <div ref={element} class={isError ? "toast error" : "toast"} role={isError ? "alert" : undefined}>
      <p>{text}</p>
      {labels.length > 0 && (
        <div class="actions row">
          {labels.map((label) => (
            <button
              key={label}
              type="button"
              title={label === UNDO ? "Ctrl+Z" : undefined}
              aria-keyshortcuts={label === UNDO ? "Control+Z Meta+Z" : "F6"}
              onClick={() => take(toast, label)}
            >
              {label}
            </button>
          ))}
        </div>
      )}
      <button type="button" class="plain" aria-label="Dismiss" onClick={() => dismiss(toast)}>
        ✕
      </button>
    </div>
  );
}

export function Toasts() {
  useEffect(() => {
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, []);
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <ShownToast key={toast.topic} toast={toast} />
      ))}
    </div>
  );
}
