import { signal } from "@preact/signals";
import { messageOf } from "../../worker/calls/errors.ts";

const SHOWN_MS = 5000;
const MOST_SHOWN = 3;

interface Toast {
  text: string;
  isError: boolean;
}

const toasts = signal<Toast[]>([]);

function dismiss(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

/** An error stays until it is dismissed. */
export function say(text: string, isError = false): void {
  const toast = { text, isError };
  toasts.value = [...toasts.peek().filter((other) => other.text !== text), toast].slice(-MOST_SHOWN);
  if (!isError) setTimeout(() => dismiss(toast), SHOWN_MS);
}

/** Runs something that the person asked for, and tells them if it fails. */
export async function attempt<Result>(action: () => Result | Promise<Result>): Promise<Result | undefined> {
  try {
    return await action();
  } catch (error) {
    say(messageOf(error), true);
    return undefined;
  }
}

export function Toasts() {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <p
          key={toast.text}
          class={toast.isError ? "toast error" : "toast"}
          role={toast.isError ? "alert" : undefined}
        >
          <span>{toast.text}</span>
          <button type="button" class="plain" aria-label="Dismiss" onClick={() => dismiss(toast)}>
            ✕
          </button>
        </p>
      ))}
    </div>
  );
}
