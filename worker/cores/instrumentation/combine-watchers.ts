import { mayHold, unionOf } from "./address-filter.ts";
import type { Direction } from "./description.ts";
import type { Watcher } from "./tracer.ts";

/** Lets several watchers hear one run, in the order given. Each may also hear of the accesses that the others asked for. */
export function combine(...given: (Watcher | undefined)[]): Watcher {
  const all = given.filter((watcher) => watcher !== undefined);
  if (all.length < 2) return all[0] ?? {};
  const atPorts = (on: Direction) =>
    all.filter(({ port, skipsPortReads }) => port && !(skipsPortReads && on === "read"));
  const portsOf = (on: Direction) => {
    const filters = atPorts(on).map(({ ports }) => ports?.[on]);
    return filters.includes(undefined) ? undefined : unionOf(filters);
  };
  const listeners = { read: atPorts("read"), write: atPorts("write") };
  let firstIndexes: (number | undefined)[] = [];
  return {
    pcs: unionOf(all.map(({ pcs }) => pcs)),
    stores: unionOf(all.map(({ stores }) => stores)),
    loads: unionOf(all.map(({ loads }) => loads)),
    ports: { read: portsOf("read"), write: portsOf("write") },
    skipsPortReads: listeners.read.length === 0,
    recorder: all.find(({ recorder }) => recorder)?.recorder,
    firstLoads: all.find(({ firstLoads }) => firstLoads)?.firstLoads,
    allFrom() {
      firstIndexes = all.map((watcher) => watcher.allFrom?.());
      const known = firstIndexes.filter((index) => index !== undefined);
      return known.length > 0 ? Math.min(...known) : undefined;
    },
    callbacks: () => all.flatMap((watcher) => watcher.callbacks?.() ?? []),
    instruction(cpu, index) {
      for (const [at, watcher] of all.entries())
        if (index >= (firstIndexes[at] ?? Infinity) || mayHold(watcher.pcs, cpu.pc))
          watcher.instruction?.(cpu, index);
    },
    heap(...access) {
      for (const watcher of all) watcher.heap?.(...access);
    },
    comparison(...access) {
      for (const watcher of all) watcher.comparison?.(...access);
    },
    ...(listeners.write.length > 0 && {
      port(on, ...access) {
        for (const watcher of listeners[on]) watcher.port?.(on, ...access);
      },
    }),
    ...(all.some(({ start }) => start) && {
      start(id) {
        for (const watcher of all) watcher.start?.(id);
      },
    }),
    frameEnded() {
      for (const watcher of all) watcher.frameEnded?.();
    },
  };
}
