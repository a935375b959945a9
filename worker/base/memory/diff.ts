/** Keeps each entry of a diff short enough to read, and to page. */
const LONGEST_RUN = 16;

/** The runs of bytes that differ. */
export function diffBytes(before: Uint8Array, after: Uint8Array): { offset: number; length: number }[] {
  const runs: { offset: number; length: number }[] = [];
  for (let offset = 0; offset < after.length; offset++) {
    if (before[offset] === after[offset]) continue;
    const last = runs.at(-1);
    if (last && last.offset + last.length === offset && last.length < LONGEST_RUN) last.length++;
    else runs.push({ offset, length: 1 });
  }
  return runs;
}
