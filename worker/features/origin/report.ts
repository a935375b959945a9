/** Puts findings in the words and fields of a result. */

import { formatAddress } from "../../base/hex.ts";
import { describePlace } from "../../base/memory/areas.ts";
import type { Cell, DataPaths } from "../../platforms/contract/data-paths.ts";
import type { Debugger } from "../debugger/debugger.ts";
import { type Cells, FILE, FIRST_LATCH, FIRST_MEMORY } from "./cells.ts";
import type { Finding } from "./findings.ts";
import type { Site } from "./tape.ts";
import { askedBy, type End, Role } from "./threads.ts";

const MOST_RANGES = 6;

/** Lists the asked bytes that a finding leads to, such as "0-15, 32". */
function rangesOf(ends: End[]): string {
  const ranges: [number, number][] = [];
  for (const byte of askedBy(ends)) {
    const before = ranges.at(-1);
    if (before?.[1] === byte - 1) before[1] = byte;
    else ranges.push([byte, byte]);
  }
  const texts = ranges.map(([first, last]) => (first === last ? `${first}` : `${first}-${last}`));
  return (texts.length > MOST_RANGES ? [...texts.slice(0, MOST_RANGES - 1), "…", texts.at(-1)] : texts).join(
    ", ",
  );
}

const LIMITS = {
  changing: "The game had been working on this value frame after frame, as on a counter or a position",
  moving: "This value had been in a register, or had been copied again, frame after frame",
  maxFrames: 'This value was set before the "maxFrames" that were searched',
  interrupted: "The call ended before this value was traced",
};

export class Report {
  constructor(
    private readonly debug: Debugger,
    private readonly cells: Cells,
    private readonly paths: DataPaths,
  ) {}

  origin({ ends, how, isScattered, streamStart }: Finding) {
    const { code, timeline } = this.debug;
    const [end] = ends;
    const site = end.thread.constant ?? (end.kind === "implied" ? end.site : undefined);
    const own = end.kind === "implied" ? this.#decoded(site) : undefined;
    const offset = own ? own.romOffset : end.cell - FILE;
    const address = offset === undefined ? undefined : code.addressMap.addressOf(offset);
    return {
      romOffset: offset === undefined ? null : formatAddress(offset),
      length: own ? own.length : (ends.at(-1) as End).cell - end.cell + 1,
      scattered: isScattered || undefined,
      bank: address === undefined ? undefined : code.addressMap.bankOf(offset as number),
      address: address === undefined ? undefined : formatAddress(address),
      symbol: address === undefined || site ? undefined : timeline.symbols.nearest(address, offset),
      how,
      unchanged: how !== "unpacked" && !own && ends.every(({ thread }) => thread.role === Role.COPY),
      streamStart:
        streamStart === undefined || (streamStart === end.cell && how !== "unpacked")
          ? undefined
          : formatAddress(streamStart - FILE),
      constantIn: site && this.#instruction(site),
      bytes: rangesOf(ends),
      via: this.#via(ends),
    };
  }

  other({ ends }: Finding) {
    const [end] = ends;
    const constant =
      ends.every(({ thread }) => thread.constant === end.thread.constant) && end.thread.constant;
    const frame = ends.reduce((latest, one) => Math.max(latest, one.frame), 0);
    return {
      ...this.#source(end),
      constantIn: constant ? this.#instruction(constant) : undefined,
      frame,
      bytes: rangesOf(ends),
      via: this.#via(ends),
    };
  }

  #source({ kind, what, cell, site }: End) {
    const { code } = this.debug;
    const place = this.#place(cell);
    if (kind === "outside") return { from: "outside", what: `It was set by ${what}.`, ...place } as const;
    if (kind === "limit") {
      const where =
        cell >= FIRST_MEMORY
          ? ""
          : ` It was then in ${cell < FIRST_LATCH ? "a register" : "a port's latch"}.`;
      const text = `${LIMITS[what]}.${where} To go further, seek to that frame and ask again.`;
      return { from: "unfinished", what: text, ...place } as const;
    }
    if (kind === "powerOn")
      return { from: "powerOn", what: "It began as what was there at power-on.", ...place } as const;
    if (kind === "firmware")
      return { from: "firmware", what: "It is from a ROM inside the console.", ...place } as const;
    if (kind === "interrupt")
      return { from: "hardware", what: "The CPU pushed it as it entered an interrupt." } as const;
    if (kind === "port") {
      const from = this.paths.controllerPorts.includes(~cell) ? "controller" : "hardware";
      const name = code.nameAt(~cell, true) ?? formatAddress(~cell);
      return { from, what: `It was read from ${name}.`, address: formatAddress(~cell) } as const;
    }
    const text = site
      ? `It was stored by ${site.by ?? "the hardware"}, from a source that cannot be followed.`
      : "Something that the debugger does not see has changed it, such as another processor or the core itself.";
    return { from: "unknown", what: text } as const;
  }

  #place(cell: Cell | undefined) {
    const byte = cell === undefined ? undefined : this.cells.byteOf(cell);
    if (!byte) return undefined;
    const { bus } = this.debug.timeline.emulator;
    const address = bus.addressOf(byte.region, byte.offset);
    const name = address === undefined ? undefined : this.debug.timeline.symbols.nearest(address);
    return { ...describePlace(bus, byte.region.name, byte.offset), name };
  }

  #decoded(site: Site | undefined) {
    return site?.code && this.debug.code.decode(site.code, site.code.mode);
  }

  #instruction(site: Site) {
    const line = this.#decoded(site);
    const { bank: _, ...place } = line
      ? this.debug.code.place(line)
      : { pc: null, bank: undefined, symbol: undefined };
    return { ...place, instruction: line?.text ?? null };
  }

  #routine({ code, routine }: Site): string | undefined {
    const { symbols } = this.debug.timeline;
    if (routine) return symbols.nameAt(routine.pc, routine.romOffset) ?? formatAddress(routine.pc);
    return code && symbols.nearest(code.pc, code.romOffset)?.replace(/\+\d+$/, "");
  }

  /** Lists the way of a finding's first byte: its first hop, and then the last in each routine. */
  #via(ends: End[]) {
    const { thread } = ends.reduce((best, end) => (end.thread.first < best.thread.first ? end : best));
    const hops = [];
    for (let hop = thread.hops; hop; hop = hop.next) {
      const { site, frame, to, next } = hop;
      const routine = this.#routine(site);
      const goesOn = next && routine && routine === this.#routine(next.site) && site.by === next.site.by;
      if (hop === thread.hops || !goesOn)
        hops.push({ ...this.#instruction(site), routine, by: site.by, frame, to: this.#place(to) });
    }
    return hops;
  }
}
