/** Runs a unit's line program, as section 6.2 of DWARF 5 describes it. */

import { Form } from "./constants.ts";
import type { Cursor } from "./cursor.ts";
import { readVersion } from "./entries.ts";
import { readValue } from "./forms.ts";
import type { Sections } from "./sections.ts";

const Standard = {
  EXTENDED: 0,
  COPY: 1,
  ADVANCE_PC: 2,
  ADVANCE_LINE: 3,
  SET_FILE: 4,
  NEGATE_STMT: 6,
  CONST_ADD_PC: 8,
  FIXED_ADVANCE_PC: 9,
  SET_PROLOGUE_END: 10,
} as const;
const Extended = { END_SEQUENCE: 1, SET_ADDRESS: 2 } as const;
const Content = { PATH: 1, FOLDER: 2 } as const;

export interface Row {
  address: number;
  /** Counts the earlier rows at the same address. A variable's location can change from one view to the next. */
  view: number;
  file: number;
  line: number;
  isStatement: boolean;
  endsPrologue: boolean;
}

/** The rows of one unbroken run of code. */
export interface Sequence {
  rows: Row[];
  end: number;
}

export interface FileName {
  folder: string;
  name: string;
}

export interface LineTable {
  /** Before version 5, there is no file 0. */
  files: (FileName | undefined)[];
  sequences: Sequence[];
}

interface Header {
  instructionLength: number;
  startsAsStatement: boolean;
  lineBase: number;
  lineRange: number;
  /** How many operands each standard opcode has. The opcodes after these are the special ones. */
  operandCounts: number[];
}

function readOldFiles(cursor: Cursor): LineTable["files"] {
  const folders = [""];
  for (let folder = cursor.text(); folder; folder = cursor.text()) folders.push(folder);
  const files: LineTable["files"] = [undefined];
  for (let name = cursor.text(); name; name = cursor.text()) {
    const [folder] = [cursor.uleb(), cursor.uleb(), cursor.uleb()];
    files.push({ folder: folders[folder] ?? "", name });
  }
  return files;
}

/** Reads version 5's list of folders, or its list of files. */
function readPaths(cursor: Cursor, sections: Sections, folders: FileName[]): FileName[] {
  const columns = Array.from({ length: cursor.u8() }, () => [cursor.uleb(), cursor.uleb()] as const);
  const count = cursor.uleb();
  if (count > cursor.end - cursor.at) throw cursor.damaged("lists more files than it has room for");
  sections.budget.spend(count * columns.length);
  sections.budget.keep(count);
  return Array.from({ length: count }, () => {
    const path = { folder: "", name: "" };
    for (const [content, form] of columns) {
      const value = readValue(cursor, form);
      if (content === Content.FOLDER) path.folder = folders[Number(value)]?.name ?? "";
      else if (content === Content.PATH && typeof value === "string") path.name = value;
      else if (content === Content.PATH)
        path.name = sections.textAt(form === Form.STRP ? "strings" : "lineStrings", Number(value));
    }
    return path;
  });
}

function runProgram(cursor: Cursor, header: Header): Sequence[] {
  const { instructionLength, startsAsStatement, lineBase, lineRange, operandCounts } = header;
  const firstSpecial = operandCounts.length + 1;
  const first: Row = {
    address: 0,
    view: 0,
    file: 1,
    line: 1,
    isStatement: startsAsStatement,
    endsPrologue: false,
  };
  const sequences: Sequence[] = [];
  let [row, rows] = [{ ...first }, [] as Row[]];
  const advance = (instructions: number) => {
    row.address += instructions * instructionLength;
    if (instructions > 0) row.view = 0;
  };
  const addRow = () => {
    cursor.section.budget.keep();
    rows.push(row);
    row = { ...row, view: row.view + 1, endsPrologue: false };
  };
  const runExtended = (operation: Cursor) => {
    const opcode = operation.u8();
    if (opcode === Extended.SET_ADDRESS) [row.address, row.view] = [operation.u32(), 0];
    if (opcode !== Extended.END_SEQUENCE) return;
    sequences.push({ rows, end: row.address });
    [row, rows] = [{ ...first }, []];
  };

  while (!cursor.isAtEnd) {
    const opcode = cursor.u8();
    if (opcode >= firstSpecial) {
      advance(Math.floor((opcode - firstSpecial) / lineRange));
      row.line += lineBase + ((opcode - firstSpecial) % lineRange);
      addRow();
    } else if (opcode === Standard.EXTENDED) runExtended(cursor.block(cursor.uleb()));
    else if (opcode === Standard.COPY) addRow();
    else if (opcode === Standard.ADVANCE_PC) advance(cursor.uleb());
    else if (opcode === Standard.ADVANCE_LINE) row.line += cursor.sleb();
    else if (opcode === Standard.SET_FILE) row.file = cursor.uleb();
    else if (opcode === Standard.NEGATE_STMT) row.isStatement = !row.isStatement;
    else if (opcode === Standard.CONST_ADD_PC) advance(Math.floor((255 - firstSpecial) / lineRange));
    // This is the one way to advance that goes on counting views.
    else if (opcode === Standard.FIXED_ADVANCE_PC) row.address += cursor.unsigned(2);
    else if (opcode === Standard.SET_PROLOGUE_END) row.endsPrologue = true;
    else for (let left = operandCounts[opcode - 1] ?? 0; left > 0; left--) cursor.uleb();
  }
  return sequences;
}

export function readLineTable(sections: Sections, offset: number): LineTable {
  const program = sections.open("lines", offset).record();
  const version = readVersion(program);
  // The sizes of an address and of a segment selector are not needed, nor the operations in an instruction.
  program.skip(version >= 5 ? 2 : 0);
  const cursor = program.block(program.u32());
  const instructionLength = cursor.u8();
  cursor.skip(version >= 4 ? 1 : 0);
  const [startsAsStatement, lineBase, lineRange] = [cursor.u8() !== 0, cursor.signed(1), cursor.u8()];
  if (lineRange === 0) throw cursor.damaged("has a range of lines that is empty");
  const operandCounts = cursor.block(cursor.u8() - 1).rest();
  const files =
    version >= 5 ? readPaths(cursor, sections, readPaths(cursor, sections, [])) : readOldFiles(cursor);
  const header = { instructionLength, startsAsStatement, lineBase, lineRange, operandCounts };
  return { files, sequences: runProgram(program, header) };
}
