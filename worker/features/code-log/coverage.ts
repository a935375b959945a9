/** Which stretches of the ROM file ran, and which were read. */
import { pageAs, pageFrom } from "../../base/calls/paging.ts";
import { formatAddress } from "../../base/hex.ts";
import type { Decoded } from "../../formats/instructions/instruction.ts";
import { notesOnCode } from "../debugger/blind-spots.ts";
import { type ObserveRequest, observe } from "../debugger/commands/observe.ts";
import type { Debugger } from "../debugger/debugger.ts";
import type { DebugContext } from "../debugger/debugging.ts";
import type { DataRange } from "./data-ranges.ts";
import { unseenReads } from "./rom-chips.ts";
import { Read, SpanLog } from "./span-log.ts";

/** How many ranges of data go beside the code, and how many readers each range names. */
const [FIRST_RANGES, READERS] = [8, 2];

type InRom = Decoded & { romOffset: number };
type CountedRange = DataRange & { read: number; isNew: boolean };

function codeRanges(debug: Debugger, lines: Decoded[]) {
  const inRom = lines.filter((line): line is InRom => line.romOffset !== undefined);
  const stretches: { first: InRom; end: number }[] = [];
  for (const line of inRom.sort((a, b) => a.romOffset - b.romOffset)) {
    const [last, end] = [stretches.at(-1), line.romOffset + line.length];
    if (last && line.romOffset <= last.end) last.end = Math.max(last.end, end);
    else stretches.push({ first: line, end });
  }
  return stretches.map(({ first, end }) => ({
    ...debug.code.place(first),
    length: end - first.romOffset,
  }));
}

/** The new ranges come first. Within each group, what was only drawn comes last, and the larger before the smaller. */
function dataRanges({ tracer }: Debugger, { data, reads }: SpanLog): CountedRange[] {
  const videoChips = (tracer.instrumentation.masters ?? []).flatMap(({ name, draws }) =>
    draws ? [name] : [],
  );
  const counted = data.list().map((range) => {
    let [read, fresh] = [0, 0];
    for (const bits of reads.subarray(range.start, range.end)) {
      if (bits & Read.IN_SPAN) read++;
      if (bits === Read.IN_SPAN) fresh++;
    }
    const isDrawn = [...range.readers.keys()].every(({ via }) => videoChips.includes(via));
    return { ...range, read, isNew: fresh * 2 > read, isDrawn };
  });
  return counted.sort(
    (a, b) => Number(b.isNew) - Number(a.isNew) || Number(a.isDrawn) - Number(b.isDrawn) || b.read - a.read,
  );
}

function describeData({ code }: Debugger, { start, end, read, isNew, frame, readers }: CountedRange) {
  const address = code.addressMap.addressOf(start);
  const busiest = [...readers].sort(([, a], [, b]) => b - a).slice(0, READERS);
  return {
    romOffset: formatAddress(start),
    length: end - start,
    read: read < end - start ? read : undefined,
    bank: address === undefined ? undefined : code.addressMap.bankOf(start),
    address: address === undefined ? undefined : formatAddress(address),
    symbol: address === undefined ? undefined : code.symbols.nearest(address, start),
    new: isNew || undefined,
    frame,
    by: busiest.map(([{ by, via }]) => {
      const { pc, romOffset, symbol } = by
        ? code.place(by)
        : { pc: null, romOffset: undefined, symbol: undefined };
      return { via, pc, romOffset, symbol, instruction: by && code.decode(by, by.mode).text };
    }),
    readers: readers.size > READERS ? readers.size : undefined,
  };
}

export async function coverage(context: DebugContext, args: ObserveRequest & { data?: boolean | undefined }) {
  const { debug, timeline } = context;
  const { emulator } = timeline;
  const { romLayout } = await emulator.platform.romLayout();
  const vectors = romLayout.code(emulator.rom).entries.flatMap(({ vector }) => vector ?? []);
  const { observer, span } = await observe(context, args, (moments) => new SpanLog(debug, moments, vectors));
  const lines = observer.linesRun();
  const [ranges, data] = [codeRanges(debug, lines), dataRanges(debug, observer)];
  const bytes = ranges.reduce((sum, { length }) => sum + length, 0);
  const take = (skip: number, limit: number) =>
    data.slice(skip, skip + limit).map((range) => describeData(debug, range));
  const page = args.data ? pageFrom(data.length, take, args) : undefined;
  const listed = page?.items ?? (args.skip === 0 ? take(0, FIRST_RANGES) : undefined);
  return {
    ...span,
    bytes,
    romBytes: emulator.rom.length,
    dataBytes: data.reduce((sum, { read }) => sum + read, 0),
    dataRanges: data.length,
    data: listed,
    ...(page?.position ?? pageAs("ranges", ranges, args, JSON.stringify(listed ?? "").length)),
    notes: notesOnCode(
      debug,
      bytes === 0 && lines.length > 0 && 'No code ran from the ROM file. op "profile" lists what ran.',
      !page &&
        listed !== undefined &&
        listed.length < data.length &&
        'Only the chief ranges of data are here. "data": true lists them all.',
      ...(await unseenReads(emulator)),
    ),
  };
}
