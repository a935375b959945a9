import { type Link, placeOfSpan } from "./link.ts";
import { compiledModules, type Fields, LineType, libraryFileTest, listed, startOf } from "./records.ts";
import type { Placed } from "./routine.ts";

/** A run of bytes that one source line made. */
export interface LineSpan extends Placed {
  file: Fields;
  line: number;
  size: number;
  segment: string | undefined;
  offset: number;
  isData: boolean;
}

/** No instruction is longer, so a longer line is either a macro's call or data. */
const LONGEST_INSTRUCTION = 7;

/** Compiled code has the lines of its C source, and the code of a macro has the line that used it. */
export function readLines(link: Link): LineSpan[] {
  const { records } = link;
  const compiled = compiledModules(records);
  const libraryFiles = new Set([...records.file.values()].filter(libraryFileTest(records)));
  const all = [...records.line.values()];
  const keyOf = (span: Fields) => `${span.seg} ${startOf(span)}`;
  // The first line of a macro tells whether its call makes code or data.
  const firstSpans = new Map<string, Fields>();
  for (const span of all.flatMap((line) =>
    line.type === LineType.C ? [] : listed(records.span, line.span),
  )) {
    const known = firstSpans.get(keyOf(span));
    const isShorter = !known || Number(span.size) < Number(known.size);
    if (isShorter || (span.type && span.size === known.size)) firstSpans.set(keyOf(span), span);
  }
  const isData = (span: Fields) => {
    const { type, size } = firstSpans.get(keyOf(span)) ?? span;
    const isReserved = records.seg.get(span.seg)?.ooffs === undefined;
    return isReserved || type !== undefined || Number(size) > LONGEST_INSTRUCTION;
  };
  return all.flatMap((line) => {
    const file = records.file.get(line.file);
    const isC = line.type === LineType.C;
    if (!file?.name || line.type === LineType.MACRO || (!isC && compiled.has(file.mod))) return [];
    // A step by line should not lead into `pushax`, whose source nobody has at hand.
    if (libraryFiles.has(file)) return [];
    return listed(records.span, line.span).flatMap((span) => {
      const place = placeOfSpan(link, span);
      const where = { segment: span.seg, offset: startOf(span), size: Number(span.size) };
      return place ? { ...place, ...where, file, line: Number(line.line), isData: !isC && isData(span) } : [];
    });
  });
}
