/** `runs` has the names of neighbouring registers of one size, with spaces between, by the address of the first. */
export function namePorts(runs: Record<number, string>, size: number): Record<number, string> {
  return Object.fromEntries(
    Object.entries(runs).flatMap(([start, names]) =>
      names.split(" ").map((name, at) => [Number(start) + at * size, name]),
    ),
  );
}
