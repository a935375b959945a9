import { effect, type Signal, signal } from "@preact/signals";

/** A choice that this browser remembers. */
export function preference<Value>(name: string, initial: Value): Signal<Value> {
  const key = `romtab.${name}`;
  const state = signal<Value>(JSON.parse(localStorage.getItem(key) ?? "null") ?? initial);
  let isFirst = true;
  effect(() => {
    const text = JSON.stringify(state.value);
    if (!isFirst) localStorage.setItem(key, text);
    isFirst = false;
  });
  return state;
}
