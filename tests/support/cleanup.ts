/** What tests have started and must end. `tidy.ts` says when that happens. */
const running = new Set();

export const isAnyRunning = () => running.size > 0;

export function onStop(stop) {
  running.add(stop);
}

export async function stopAll() {
  for (const stop of [...running].reverse()) await stop();
  running.clear();
}
