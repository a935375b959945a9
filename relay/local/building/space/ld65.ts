/** ld65 writes where each segment went. Only its configuration says how large the memory areas are. */
import { compileExpression } from "../../../../worker/base/expressions/compile.ts";
import type { FreeSpace } from "../../../../worker/base/protocol/build.ts";

/** An area of the file that is smaller than this holds a header or vectors. */
const SMALLEST_ROM = 0x100;

export type Segments = Map<string, { start: number; size: number }>;
type Entries = Map<string, Record<string, string>>;

const MAP_SEGMENT = /^(\w+) +([\dA-F]{6}) +[\dA-F]{6} +([\dA-F]{6}) +[\dA-F]{5}\s*$/gm;
const DEBUG_SEGMENT = /^seg\tid=\d+,name="(\w+)",start=0x(\w+),size=0x(\w+)/gm;

/** Reads the segments from a map or a debug file. */
export function readSegments(text: string): Segments {
  const rows = [...text.matchAll(text.startsWith("version\t") ? DEBUG_SEGMENT : MAP_SEGMENT)];
  return new Map(
    rows.map(([, name = "", start, size]) => [
      name,
      { start: Number(`0x${start}`), size: Number(`0x${size}`) },
    ]),
  );
}

const OPERAND = String.raw`[(\s]*(?:"[^"]*"|[$%\w]+)[)\s]*`;
/** The "=" and "," may be left out, so a value ends where no operator follows. */
const ATTRIBUTE = new RegExp(String.raw`(\w+)\b\s*=?(${OPERAND}(?:[-+*/]${OPERAND})*)`, "g");

function entriesOf(config: string, block: string): Entries {
  const bodies = config.replace(/#.*/g, "").matchAll(new RegExp(`\\b${block}\\s*\\{([^}]*)`, "gi"));
  const entries = [...bodies].flatMap(([, body = ""]) => [...body.matchAll(/(\w+)\s*:([^;]*);/g)]);
  const attributesOf = (text: string) =>
    Object.fromEntries(
      [...text.matchAll(ATTRIBUTE)].map(([, name = "", value = ""]) => [name.toLowerCase(), value.trim()]),
    );
  return new Map(entries.map(([, name = "", text = ""]) => [name, attributesOf(text)]));
}

class Layout {
  readonly areas: Entries;
  readonly #placed: Entries;
  readonly #symbols: Entries;
  readonly #startAddress: string;

  constructor(
    config: string,
    private readonly segments: Segments,
    private readonly defined: Record<string, string>,
  ) {
    this.areas = entriesOf(config, "MEMORY");
    this.#placed = entriesOf(config, "SEGMENTS");
    this.#symbols = entriesOf(config, "SYMBOLS");
    this.#startAddress =
      defined["%S"] ?? entriesOf(config, "FEATURES").get("STARTADDRESS")?.default ?? "$200";
  }

  placesAll(): boolean {
    return [...this.segments].every(([name, { size }]) => size === 0 || this.#placed.has(name));
  }

  /** Lists the segments in an area. A segment that is copied to RAM is in two areas. */
  contents(area: string) {
    return [...this.#placed].flatMap(([name, { load, run = load, type }]) => {
      if (load !== area && run !== area) return [];
      // The map leaves out empty segments.
      const segment = this.segments.get(name) ?? { start: 0, size: 0 };
      const isVariables = /bss|zp/i.test(type ?? "") || (run === area && load !== area);
      return { ...segment, name, runsHere: run === area, isVariables };
    });
  }

  /** Evaluates an expression, and throws if it uses a symbol that only the program defines. */
  value(text = ""): number {
    const plain = text
      .replace(/%S/g, `(${this.#startAddress})`)
      .replace(/%([01]+)/g, (_, bits) => `${Number(`0b${bits}`)}`);
    const memory = () => {
      throw new Error("A configuration reads no memory.");
    };
    return compileExpression(plain, {
      memory,
      names: () => [],
      lookup: (name) => () => this.#symbol(name),
    })();
  }

  #symbol(name: string): number {
    const given = this.defined[name] ?? this.#symbols.get(name)?.value;
    if (given !== undefined) return this.value(given);
    const [, owner = "", fact] = /^__(\w+)_(START|SIZE|LAST|RUN)__$/.exec(name) ?? [];
    const [segment, area] = [this.segments.get(owner), this.areas.get(owner)];
    if (segment && fact === "RUN") return segment.start;
    if (segment && fact === "SIZE") return segment.size;
    if (fact !== "LAST") return this.value(area?.[fact?.toLowerCase() ?? ""]);
    return Math.max(this.value(area?.start), ...this.contents(owner).map(({ start, size }) => start + size));
  }
}

/** `defined` holds the command line's symbols. The result is empty unless the configuration matches the link. */
export function ld65FreeSpace(
  config: string,
  segments: Segments,
  defined: Record<string, string> = {},
): FreeSpace[] {
  const layout = new Layout(config, segments, defined);
  if (segments.size === 0 || !layout.placesAll()) return [];
  const starts = [...layout.areas.values()].map(({ start }) => start).join(" ");
  const spaces: FreeSpace[] = [];
  for (const [name, area] of layout.areas) {
    const contents = layout.contents(name);
    let start: number, size: number;
    try {
      [start, size] = [layout.value(area.start), layout.value(area.size)];
    } catch {
      continue;
    }
    const isInside = (part: { start: number; size: number }) =>
      part.start >= start && part.start + part.size <= start + size;
    if (!contents.every((part) => part.size === 0 || !part.runsHere || isInside(part))) return [];
    // If another area starts where this one's contents end, as the C64's variables do, the free space is that area's.
    const isContinued = [name, ...contents.map((part) => part.name)].some((owner) =>
      new RegExp(`__${owner}_(LAST|RUN)__`).test(starts),
    );
    const kind = area.file === '""' || contents.some((part) => part.isVariables) ? "ram" : "rom";
    // RAM with no segment is set aside for a stack or a buffer.
    const isSpare =
      kind === "ram"
        ? contents.length > 0
        : size >= SMALLEST_ROM && (contents.length > 0 || area.fill === "yes");
    const free = contents.reduce((left, part) => left - part.size, size);
    if (isSpare && !isContinued) spaces.push({ name, kind, size, free: Math.max(0, free) });
  }
  return spaces;
}
