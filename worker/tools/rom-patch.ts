import * as z from "zod";
import { base64Bytes, hexBytes, integer, overwrite } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { timeBudget } from "../engine/calls/running.ts";
import { cpuMode as mode, romPlace } from "./fields.ts";
import { type ConsoleTool, lazy, machineOp, workspaceOp } from "./ops.ts";

const reading = () => import("../features/patching/read.ts");
const editing = () => import("../features/patching/edit.ts");
const moving = () => import("../features/pointers/move.ts");
const pointing = () => import("../features/pointers/list.ts");
const releasing = () => import("../features/patching/release.ts");
const undoing = () => import("../features/patching/undo.ts");
const reverting = () => import("../features/patching/revert.ts");
const freeing = () => import("../features/patching/free.ts");
const hooking = () => import("../features/hooks/hook.ts");
const overview = () => import("../features/patching/overview.ts");
const booting = () => import("../workspace/loading/boot-copy.ts");

// The tool's description explains these arguments, which is shorter than a description for each.
const path = z.string().min(1).optional();
const base64 = base64Bytes.optional();
const text = z.string().min(1).max(4096).optional();
const asm = z.string().min(1).optional();
const force = z.boolean().optional();
const packed = z.union([z.boolean(), z.enum(["lz77", "rle"])], 'Give true, "lz77" or "rle"').optional();
const { skip } = paging;
const { offset, address, bank, length } = romPlace;
const format = z.string().optional();
const table = z
  .union(
    [z.string().min(1), z.record(z.string(), integer(0, 255))],
    'Give the path of a .tbl file, or characters and their bytes, such as {"A": 10, " ": 255}',
  )
  .optional();
const palette = z
  .array(z.string().regex(/^#?[\da-f]{6}$/i, 'Give a colour as "#rrggbb"'))
  .min(1)
  .optional();

export const romPatch: ConsoleTool = {
  name: "romPatch",
  description: `Edit a working copy of the ROM, live. A place is a file "offset", or a CPU "address" (and "bank"). Text is ASCII, or by "table": a .tbl path or {"A":10}.
- info: header, checksums, hashes, changes.
- read: bytes, offset and address; to a .png "path", tiles.
- find: "hex" (?? is any) or "text"; "relative" finds the table.
- write: "hex", "text", "asm", a cheat's "code" or a file; a PNG is tiles ("format", "palette").
  "packed": true reads, writes or lists the GBA's LZ77 and RLE blocks. "move": true puts longer text or a block in free space and repoints it.
- pointers: what points at a place.
- hook: run "asm" at a place, then the game's code; "save" keeps registers. free: unused runs of "length".
- revert: a place, or all. undo, redo: the last edit.
- apply: IPS, BPS or UPS ("header": a copier's).
- try: put edits back after a rewind, or take up a "copy".
- boot: restart with edits that are not "live".
- create: a .bps or .ips at "path", against the original or "base".
- export: the ROM. boot, create and export fix checksums.`,
  details: `"asm" has a statement on each line, or " : " between them, and may use the game's and the hardware's names. A "path" that ends in .s or .asm is source too.
write pads with NOPs to the end of the last old instruction, and "length" is a limit.
A hook's source needs no return: it ends, and the displaced instructions run. Play first, so that what the game uses is known. Hooking an address again replaces its hook, and revert with that address removes it. "space" is the offset to put the code at, where none is known to be safe.
move: play until the text shows, then give the place of its first character, and no terminator. "pointers" lists the offsets to rewrite, "space" is where it goes, and "force" overrules the replay that checks it.
packed: "skip" counts unpacked bytes, and "lz77" or "rle" makes a new block.
undo, redo and hook take "force" for another session's edit.`,
  example: { op: "find", text: "GAME OVER", relative: true },
  ops: {
    info: machineOp(paging, lazy(overview, "overviewOf")),
    read: machineOp({ ...romPlace, table, format, path, overwrite, packed, skip }, lazy(reading, "read")),
    find: machineOp(
      {
        hex: z.string().optional(),
        text,
        table,
        relative: z.boolean().default(false),
        packed,
        ...romPlace,
        ...paging,
      },
      lazy(reading, "find"),
    ),
    write: machineOp(
      {
        ...romPlace,
        hex: hexBytes.optional(),
        text,
        table,
        path,
        base64,
        format,
        palette,
        packed,
        skip,
        code: z.string().optional(),
        asm,
        mode,
        move: z.boolean().optional(),
        pointers: z.array(offset.unwrap()).min(1).max(256).optional(),
        space: offset,
        force,
        timeBudget,
      },
      async (context, args) =>
        args.move || args.pointers || args.force || args.space !== undefined
          ? (await moving()).move(context, args)
          : (await editing()).write(context, args),
    ),
    pointers: machineOp({ ...romPlace, timeBudget, ...paging }, lazy(pointing, "listPointers")),
    hook: machineOp(
      {
        offset,
        address,
        bank,
        asm,
        path,
        mode,
        save: z.boolean().optional(),
        space: offset,
        force,
        timeBudget,
      },
      lazy(hooking, "hook"),
    ),
    free: machineOp({ length, bank, timeBudget, ...paging }, lazy(freeing, "free")),
    revert: machineOp(romPlace, lazy(reverting, "revert")),
    undo: machineOp({ force }, lazy(undoing, "undo")),
    redo: machineOp({ force }, lazy(undoing, "redo")),
    apply: machineOp({ path, base64, header: z.boolean().optional() }, lazy(editing, "apply")),
    try: machineOp({ copy: z.string().optional() }, lazy(editing, "tryLive")),
    boot: workspaceOp({ changes: true }, {}, lazy(booting, "bootCopy")),
    create: machineOp({ path, format, base: path, overwrite }, lazy(releasing, "createPatch")),
    export: machineOp({ path, overwrite }, lazy(releasing, "exportRom")),
  },
};
