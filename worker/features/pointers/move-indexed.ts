/**
 * Plans the move of one of several strings that the code reaches as one base plus an index. They are all copied with their
 * distances kept, the new text goes after them, and only its own index changes.
 */

import { concatBytes } from "@noble/hashes/utils.js";
import { formatAddress } from "../../base/hex.ts";
import type { TextTable } from "../patching/text-table.ts";
import { type IndexSources, indexSources } from "./indexes.ts";
import type { MovedBlock } from "./placement.ts";
import { isTrusted, type Pointer } from "./pointer.ts";
import { endOfBlock, endOfText, isTerminator, type OldString, withText } from "./string-shape.ts";
import type { Survey } from "./survey.ts";

/** An index of one byte reaches this far. */
const REACH = 0x100;

export interface IndexedMove {
  block: MovedBlock;
  /** How many bytes the new text has with its terminator. They end the block. */
  length: number;
  was: string;
  note: string;
}

/** A table ends at code, at what other code names, or at a number that leads to no string. */
function entriesOf(survey: Survey, { tables }: IndexSources, isStart: (index: number) => boolean) {
  const { rom, program } = survey;
  return [...new Set(tables.values())].flatMap((table) => {
    const isForeign = (at: number) =>
      survey.lineAround(at) || program.referencesInto(at, 1).some(({ from }) => tables.get(from) !== table);
    let end = table;
    while (end < table + REACH && !isForeign(end) && isStart(rom[end] ?? REACH)) end++;
    return Array.from({ length: end - table }, (_, at) => table + at);
  });
}

/** Returns undefined unless the string is one of such a set, and the new text is within an index's reach. */
export function planIndexedMove(
  survey: Survey,
  matches: Pointer[],
  { offset, text, table }: { offset: number; text: Uint8Array; table: TextTable },
): IndexedMove | undefined {
  const { rom } = survey;
  const trusted = matches.filter((match) => isTrusted(match) && match.base === 0 && match.kind === "operand");
  const start = Math.max(...trusted.map(({ target }) => target));
  const pointers = trusted.filter(({ target }) => target === start);
  const sources = indexSources(survey, pointers);
  if (!sources || sources.hasOtherUse) return undefined;
  const old: OldString = { rom, table, start: offset, offset, readEnd: undefined };
  const isStart = (index: number) => {
    const [at, end] = [start + index, endOfText(old, start + index)];
    return (index === 0 || isTerminator(old, at - 1)) && end > at && isTerminator(old, end);
  };
  const indexAt = (at: number) => rom[at] as number;
  const entries = [...sources.constants, ...entriesOf(survey, sources, isStart)];
  const indexes = new Set(entries.map(indexAt));
  if (indexes.size < 2 || !indexes.has(offset - start) || ![...indexes].every(isStart)) return undefined;
  // A table that seems to end early, at an entry that play has read, has entries of another form.
  const isCut = (first: number) => {
    let end = first;
    while (entries.includes(end)) end++;
    const isNamed =
      end === start || survey.lineAround(end) || survey.program.referencesInto(end, 1).length > 0;
    return end === first || (!isNamed && survey.wasRead(end) && endOfText(old, end) < end + 3);
  };
  if ([...sources.tables.values()].some(isCut)) return undefined;

  const textEnd = endOfText(old, offset);
  const lastEnd = endOfText(old, start + Math.max(...indexes));
  const end = endOfBlock(old, { textEnd: lastEnd }, (at) => survey.lineAround(at) !== undefined);
  // A terminator before the new text lets a later move see that a string starts there.
  const kept = concatBytes(
    rom.subarray(start, end),
    rom.subarray(textEnd, textEnd + Number(!isTerminator(old, end - 1))),
  );
  const added = withText(old, { textEnd }, textEnd + 1, text)?.bytes;
  if (!added || kept.length + added.length > REACH) return undefined;
  // The end of a table is not certain, so a repeat of the index that play has not read may be other data.
  const own = entries
    .filter((at) => indexAt(at) === offset - start)
    .filter((at, nth) => nth === 0 || survey.wasRead(at) || sources.constants.includes(at));
  return {
    block: {
      start,
      pointers,
      bytes: concatBytes(kept, added),
      alsoEdits: own.map((at) => ({ offset: at, bytes: Uint8Array.of(kept.length) })),
    },
    length: added.length,
    was: table.decode(rom.subarray(offset, textEnd)),
    note: `The code reaches ${indexes.size} strings by an index from this pointer. They were copied with their distances kept, and the index at offset ${own.map((at) => formatAddress(at)).join(" and ")} now leads to the new text after them.`,
  };
}
