/** Runs the call frame instructions of `.debug_frame` and `.eh_frame`, as section 6.4 of DWARF 5 describes them. */

import { Cursor } from "./cursor.ts";
import type { CallFrames, FrameRow, Saved } from "./routine.ts";
import type { Sections } from "./sections.ts";

/** The first three have an operand in their low six bits. */
const Cfa = {
  ADVANCE_LOC: 0x40,
  OFFSET: 0x80,
  RESTORE: 0xc0,
  NOP: 0x00,
  ADVANCE_LOC1: 0x02,
  ADVANCE_LOC4: 0x04,
  OFFSET_EXTENDED: 0x05,
  RESTORE_EXTENDED: 0x06,
  UNDEFINED: 0x07,
  SAME_VALUE: 0x08,
  REGISTER: 0x09,
  REMEMBER_STATE: 0x0a,
  RESTORE_STATE: 0x0b,
  DEF_CFA: 0x0c,
  DEF_CFA_REGISTER: 0x0d,
  DEF_CFA_OFFSET: 0x0e,
  OFFSET_EXTENDED_SF: 0x11,
  DEF_CFA_SF: 0x12,
  DEF_CFA_OFFSET_SF: 0x13,
  GNU_ARGS_SIZE: 0x2e,
} as const;
/** How `.eh_frame` writes an address. These are the four-byte ones of the Linux Standard Base's encodings. */
const Pointer = { FORMATS: [0x00, 0x03, 0x0b], PC_RELATIVE: 0x10 };
const UNKNOWN = -1;

/** What the descriptions of many functions share. DWARF calls it a CIE. */
interface Common {
  codeFactor: number;
  dataFactor: number;
  returnColumn: number;
  hasAugmentation: boolean;
  isPcRelative: boolean;
  instructions: Cursor;
}

interface State {
  register: number;
  offset: number;
  saved: Saved[];
}

export interface DescribedCode {
  size: number;
  /** Call this once at most. If the routine is longer than what is described, the rest is marked as not known. */
  frames(routineSize: number): CallFrames;
}

/** Returns how addresses are written, or undefined for an augmentation or an encoding that is not known. */
function readEncoding(letters: string, data: Cursor): number | undefined {
  for (const letter of letters) {
    if (letter === "R") return data.u8();
    if (letter === "L") data.skip(1);
    else if (letter === "P" && Pointer.FORMATS.includes(data.u8() & 0x0f)) data.skip(4);
    else if (letter !== "S") return undefined;
  }
  return 0;
}

function readCommon(cursor: Cursor): Common | undefined {
  cursor.skip(4);
  const [version, augmentation] = [cursor.u8(), cursor.text()];
  const hasAugmentation = augmentation.startsWith("z");
  if (augmentation && !hasAugmentation) return undefined;
  cursor.skip(version >= 4 ? 2 : 0);
  const [codeFactor, dataFactor] = [cursor.uleb(), cursor.sleb()];
  const returnColumn = version === 1 ? cursor.u8() : cursor.uleb();
  const encoding = hasAugmentation ? readEncoding(augmentation.slice(1), cursor.block(cursor.uleb())) : 0;
  if (encoding === undefined || !Pointer.FORMATS.includes(encoding & ~Pointer.PC_RELATIVE)) return undefined;
  const isPcRelative = (encoding & Pointer.PC_RELATIVE) !== 0;
  return { codeFactor, dataFactor, returnColumn, hasAugmentation, isPcRelative, instructions: cursor };
}

function rowsOf({ codeFactor, dataFactor, instructions }: Common, own: Cursor, size: number): FrameRow[] {
  const rows: FrameRow[] = [];
  const remembered: State[] = [];
  let state: State = { register: UNKNOWN, offset: 0, saved: [] };
  let [start, initial] = [0, state.saved];

  const advance = (distance: number) => {
    if (distance > 0) rows.push([start, state.register, state.offset, state.saved]);
    start += distance;
  };
  const setRule = (register: number, rule: Saved | undefined) => {
    own.section.budget.spend(state.saved.length);
    state.saved = [...state.saved.filter(([other]) => other !== register), ...(rule ? [rule] : [])];
  };
  const save = (...rule: Saved) => setRule(rule[0], rule);
  const restore = (register: number) =>
    setRule(
      register,
      initial.find(([other]) => other === register),
    );

  /** Returns false at an instruction that is not known. */
  const run = (cursor: Cursor): boolean => {
    while (!cursor.isAtEnd) {
      cursor.section.budget.keep();
      const byte = cursor.u8();
      const [code, low] = [byte & 0xc0 || byte, byte & 0x3f];
      if (code === Cfa.ADVANCE_LOC) advance(low * codeFactor);
      else if (code >= Cfa.ADVANCE_LOC1 && code <= Cfa.ADVANCE_LOC4)
        advance(cursor.unsigned(2 ** (code - Cfa.ADVANCE_LOC1)) * codeFactor);
      else if (code === Cfa.OFFSET) save(low, cursor.uleb() * dataFactor);
      else if (code === Cfa.OFFSET_EXTENDED) save(cursor.uleb(), cursor.uleb() * dataFactor);
      else if (code === Cfa.OFFSET_EXTENDED_SF) save(cursor.uleb(), cursor.sleb() * dataFactor);
      else if (code === Cfa.REGISTER) save(cursor.uleb(), null, cursor.uleb());
      else if (code === Cfa.UNDEFINED) save(cursor.uleb());
      else if (code === Cfa.SAME_VALUE) setRule(cursor.uleb(), undefined);
      else if (code === Cfa.RESTORE) restore(low);
      else if (code === Cfa.RESTORE_EXTENDED) restore(cursor.uleb());
      else if (code === Cfa.REMEMBER_STATE) remembered.push({ ...state });
      else if (code === Cfa.RESTORE_STATE) state = remembered.pop() ?? { ...state, register: UNKNOWN };
      else if (code === Cfa.DEF_CFA) [state.register, state.offset] = [cursor.uleb(), cursor.uleb()];
      else if (code === Cfa.DEF_CFA_SF)
        [state.register, state.offset] = [cursor.uleb(), cursor.sleb() * dataFactor];
      else if (code === Cfa.DEF_CFA_REGISTER) state.register = cursor.uleb();
      else if (code === Cfa.DEF_CFA_OFFSET) state.offset = cursor.uleb();
      else if (code === Cfa.DEF_CFA_OFFSET_SF) state.offset = cursor.sleb() * dataFactor;
      else if (code === Cfa.GNU_ARGS_SIZE) cursor.uleb();
      else if (code !== Cfa.NOP) return false;
    }
    return true;
  };

  const isCommonKnown = run(new Cursor(instructions.section, instructions.at, instructions.end));
  initial = state.saved;
  if (!isCommonKnown || !run(own)) state.register = UNKNOWN;
  advance(size - start);
  return rows;
}

function addDescriptions(
  found: Map<number, DescribedCode>,
  sections: Sections,
  key: "frames" | "exceptionFrames",
) {
  const isForExceptions = key === "exceptionFrames";
  const commons = new Map<number, Common | undefined>();
  for (const all = sections.open(key); !all.isAtEnd; ) {
    const cursor = all.record();
    if (cursor.isAtEnd) continue;
    const [idAt, id] = [cursor.at, cursor.u32()];
    if (id === (isForExceptions ? 0 : 0xffffffff)) continue;
    const commonAt = isForExceptions ? idAt - id : id;
    if (!commons.has(commonAt)) commons.set(commonAt, readCommon(sections.open(key, commonAt).record()));
    const common = commons.get(commonAt);
    if (!common) continue;
    const base = common.isPcRelative ? cursor.section.address + cursor.at : 0;
    const [start, size] = [(base + cursor.u32()) >>> 0, cursor.u32()];
    cursor.skip(common.hasAugmentation ? cursor.uleb() : 0);
    const frames = (routineSize: number) => {
      const rows = rowsOf(common, cursor, size);
      for (const row of rows) row[3] = sections.shared(row[3]);
      if (routineSize > size) rows.push([size, UNKNOWN, 0, []]);
      return { returnColumn: common.returnColumn, rows };
    };
    found.set(start, { size, frames });
  }
}

/** The result is by the address at which the code starts. */
export function readCallFrames(sections: Sections): Map<number, DescribedCode> {
  const found = new Map<number, DescribedCode>();
  addDescriptions(found, sections, "exceptionFrames");
  addDescriptions(found, sections, "frames");
  return found;
}
