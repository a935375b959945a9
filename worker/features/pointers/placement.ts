/** Chooses where a block goes, so that all its pointers can reach it and it is mapped whenever the old one was. */

import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import type { RomEdit } from "../../engine/journal/mods.ts";
import { Banks } from "../hooks/banks.ts";
import type { FreeSpace } from "../patching/free-space.ts";
import { type Pointer, pointedAt } from "./pointer.ts";
import type { Survey } from "./survey.ts";

/** A ROM grows by this much at least, so that the next moves need no restart. */
const GROWTH = 0x10000;
const PAGE = 0x100;
const WORD = 4;

export interface Placement {
  offset: number;
  address: number;
  /** The block and its pointers. */
  edits: RomEdit[];
  /** The ROM to make the edits in, which is longer if it has no room. */
  rom: Uint8Array;
}

export interface MovedBlock {
  /** Where the old block starts. */
  start: number;
  bytes: Uint8Array;
  pointers: Pointer[];
  /** What else must change with it, wherever it goes. */
  alsoEdits?: RomEdit[];
}

export class Placer {
  readonly #longer: Uint8Array | undefined;
  readonly #banks: Banks;

  /** `chosen` is the offset that the caller gave as `space`. */
  constructor(
    private readonly survey: Survey,
    private readonly free: FreeSpace,
    private readonly chosen: number | undefined,
    mostBytes: number,
  ) {
    const { rom, map, copy, log } = survey;
    const { layout, timeline } = copy;
    if (chosen !== undefined && chosen > rom.length)
      throw new CallError(
        `"space" is past the end of the ROM, which has ${formatAddress(rom.length)} bytes.`,
      );
    // A program that is loaded into RAM can be made longer too, but only the caller can know what lies after it.
    this.#longer = map.runsFromRam
      ? withEdits(rom, [], rom.length + mostBytes)
      : layout.grown?.(rom, Math.max(GROWTH, mostBytes + WORD));
    const code = layout.code(rom);
    const longerMap = timeline.emulator.platform.addressMap(this.#longer ?? rom);
    this.#banks = new Banks(longerMap, { ...code, ...code.ifSwitched }, log, timeline.emulator.bus);
  }

  /** Returns the best place, or undefined if none is safe. */
  place(block: MovedBlock): Placement | undefined {
    const { rom, map } = this.survey;
    if (this.chosen !== undefined)
      return this.#isUnused(this.chosen, block.bytes.length) ? this.#at(this.chosen, block) : undefined;
    const safe = this.free.runs.filter(
      ({ confidence, length }) => confidence !== "low" && length >= block.bytes.length,
    );
    const placements = safe.flatMap(({ offset, length }) => {
      const found = this.#offsetsIn(offset, offset + length, block).map((at) => this.#at(at, block));
      return found.find((placement) => placement !== undefined) ?? [];
    });
    // A bank's number may be kept apart from the pointer, so the block's own bank is the safest.
    const ownBank = (offset: number) => Math.floor((offset - map.start) / map.bankSize);
    const best = placements.find(({ offset }) => ownBank(offset) === ownBank(block.start)) ?? placements[0];
    const added = rom.length + ((((block.start - rom.length) % WORD) + WORD) % WORD);
    return best ?? (this.#longer && !map.runsFromRam ? this.#at(added, block) : undefined);
  }

  refusal(block: MovedBlock): CallError {
    const needs = `It needs ${block.bytes.length} bytes that its pointers can reach and that are mapped whenever it is read`;
    if (this.chosen !== undefined)
      return new CallError(
        `${needs}, and those at "space" ${formatAddress(this.chosen)} are in use or out of reach.`,
        409,
      );
    const doubtful = this.free.runs.find(
      ({ offset, length }) => length >= block.bytes.length && this.#at(offset, block),
    );
    const advice = doubtful
      ? `The ${doubtful.length} bytes at offset ${formatAddress(doubtful.offset)} may be unused. If you know that they are, give that as "space".`
      : 'Shorten it, or give the offset of bytes that you know to be unused as "space".';
    return new CallError(
      [`${needs}, and none are known to be safe.`, ...this.free.notes, advice].join(" "),
      409,
    );
  }

  /** The end of a run is furthest from the data before it. Code that only steps a low byte needs the block in one page. */
  #offsetsIn(from: number, to: number, { start, bytes }: MovedBlock): number[] {
    const { style, program } = this.survey;
    const unit = style.alignment > 1 ? WORD : 1;
    const last = to - bytes.length - ((((to - bytes.length - start) % unit) + unit) % unit);
    const over = ((program.addressOf(last) ?? 0) % PAGE) + bytes.length - PAGE;
    const inOnePage = unit === 1 && over > 0 && bytes.length <= PAGE ? [last - over] : [];
    return [...inOnePage, last].filter((offset) => offset >= from);
  }

  #isUnused(offset: number, length: number): boolean {
    const { log, program, copy, rom } = this.survey;
    const isUsed = (at: number) =>
      at < rom.length && ((log.flags[at] ?? 0) !== 0 || program.kindAt(at) !== "unknown");
    const isClaimed = copy.claims.some(
      (claim) => claim.offset < offset + length && offset < claim.offset + claim.length,
    );
    return !isClaimed && !Array.from({ length }).some((_, at) => isUsed(offset + at));
  }

  #at(offset: number, { start, bytes, pointers, alsoEdits = [] }: MovedBlock): Placement | undefined {
    const { rom, map, isBigEndian } = this.survey;
    const edits: RomEdit[] = [{ offset, bytes }, ...alsoEdits];
    let address: number | undefined;
    for (const pointer of pointers) {
      const site = { offset: pointer.target, address: pointer.address };
      address = this.#banks.addressWith(site, offset);
      if (
        address === undefined ||
        this.#banks.addressWith(site, offset + bytes.length - 1) !== address + bytes.length - 1
      )
        return undefined;
      const repointed = pointedAt(pointer, address + pointer.target - start, isBigEndian);
      if (!repointed) return undefined;
      edits.push(...repointed);
    }
    const grows = offset + bytes.length > rom.length && !map.runsFromRam;
    return address === undefined
      ? undefined
      : { offset, address, edits, rom: grows ? (this.#longer ?? rom) : rom };
  }
}
