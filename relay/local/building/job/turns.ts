/** Makes builds of one folder wait for each other, because they write the same files. */
import { sep } from "node:path";

const waiting = new Set<{ folder: string; done: Promise<unknown> }>();

/** A Makefile often runs those of its subfolders. */
const overlap = (a: string, b: string) => (a + sep).startsWith(b + sep) || (b + sep).startsWith(a + sep);

/** `folder` must be a real path. A cancelled build leaves the queue at once. */
export async function inTurn<Result>(
  folder: string,
  signal: AbortSignal | undefined,
  build: () => Promise<Result>,
): Promise<Result> {
  signal?.throwIfAborted();
  const earlier = [...waiting].filter((other) => overlap(other.folder, folder)).map(({ done }) => done);
  const done = new Promise<void>((resolve, reject) => {
    const cancel = () => reject(signal?.reason);
    signal?.addEventListener("abort", cancel);
    void Promise.allSettled(earlier).then(() => {
      signal?.removeEventListener("abort", cancel);
      resolve();
    });
  }).then(build);
  const turn = { folder, done };
  waiting.add(turn);
  try {
    return await done;
  } finally {
    waiting.delete(turn);
  }
}
