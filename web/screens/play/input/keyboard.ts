import { signal } from "@preact/signals";
import { attempt } from "../../../ui/toasts.tsx";
import { bindingsOf } from "./bindings.ts";
import { chordOf } from "./computer-keys.ts";
import { type Controls, hold, inputTarget, targetControls } from "./input-target.ts";

/** Whether keys go to the console's own keyboard, and not to its joystick or the shortcuts. */
export const isTyping = signal(false);

/** What each key that is down presses, and what to do when it comes up. */
const down = new Map<string, { presses: { port: number; button: string }[]; release?: () => unknown }>();

/** Whether a key belongs to the browser or to the focused control, and so must not reach the game. */
function isForPage({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (ctrlKey || metaKey || altKey || key === "Tab") return true;
  const within = (selector: string) => (target as Element).closest(selector) !== null;
  return (
    within("input, select, textarea, dialog, .panels") ||
    (["Enter", " "].includes(key) && within("button, a, summary"))
  );
}

function pressesOf(platform: Controls, event: KeyboardEvent): { port: number; button: string }[] {
  if (isTyping.value && platform.keyboard)
    return chordOf(platform.keyboard, event).map((button) => ({ port: 0, button }));
  return bindingsOf(platform).filter(({ key }) => key === event.code);
}

function publish(): void {
  const presses = [...down.values()].flatMap((key) => key.presses);
  for (const port of targetControls.value?.ports.keys() ?? []) {
    const buttons = presses.filter((press) => press.port === port).map(({ button }) => button);
    hold("keyboard", port, buttons);
  }
}

function onKeyDown(event: KeyboardEvent): void {
  const platform = targetControls.value;
  if (!platform || isForPage(event)) return;
  const presses = pressesOf(platform, event);
  const shortcut = presses.length === 0 ? inputTarget.value?.shortcut?.(event.key.toLowerCase()) : undefined;
  if (presses.length === 0 && !shortcut) return;
  event.preventDefault();
  if (event.repeat && !shortcut?.repeats) return;
  const result = shortcut?.run();
  void attempt(() => result);
  down.set(event.code, { presses, release: typeof result === "function" ? () => result() : undefined });
  publish();
}

function release(codes: string[]): void {
  for (const code of codes) {
    void attempt(() => down.get(code)?.release?.());
    down.delete(code);
  }
  publish();
}

export function listenToKeyboard(): void {
  addEventListener("keydown", onKeyDown);
  // macOS sends no keyup for a key that comes up while Command is down.
  addEventListener("keyup", ({ code, key }) => release(key === "Meta" ? [...down.keys()] : [code]));
  addEventListener("blur", () => release([...down.keys()]));
  // A clicked button loses the focus, so that Enter is the console's Start and does not click it again.
  addEventListener("click", ({ target, detail }) => {
    if (detail > 0 && !(target as Element).closest("dialog")) (target as Element).closest("button")?.blur();
  });
}
