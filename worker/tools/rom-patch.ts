import { overwrite } from "../base/calls/fields.ts";
import { createPatch, exportRom } from "../features/patching/release.ts";
import { WorkingCopy } from "../features/patching/working-copy.ts";
import { bootCopy } from "../workspace/loading/boot-copy.ts";
import { type ConsoleTool, machineOp, workspaceOp } from "./ops.ts";
import { apply, revert, tryLive, write } from "./rom-patch-edit.ts";
import { romFields } from "./rom-patch-fields.ts";
import { find, info, read } from "./rom-patch-look.ts";

const { path, format } = romFields;

export const romPatch: ConsoleTool = {
  name: "romPatch",
  description: `Edit a working copy of the ROM, live. A place is a file "offset", or a CPU "address" (and "bank"). Text is ASCII, or by "table": a .tbl path or {"A":10}.
- info: header, checksums, hashes, changes.
- read: bytes, offset and address; to a .png "path", tiles.
- find: "hex" (?? is any) or "text"; "relative" finds the table.
- write: "hex", "text", a cheat's "code" or a file; a PNG is tiles ("format", "palette").
- revert: a place, or all.
- apply: IPS, BPS or UPS ("header": a copier's).
- try: put edits back after a rewind, or take up a "copy".
- boot: restart with edits that are not "live".
- create: a .bps or .ips at "path", against the original or "base".
- export: the ROM. boot, create and export fix checksums.`,
  example: { op: "find", text: "GAME OVER", relative: true },
  ops: {
    info,
    read,
    find,
    write,
    revert,
    apply,
    try: tryLive,
    boot: workspaceOp({ changes: true }, {}, (context, args) =>
      bootCopy(context, (args as { machine?: string }).machine),
    ),
    create: machineOp({ path, format, base: path, overwrite }, async ({ timeline, files }, args) =>
      createPatch(await WorkingCopy.open(timeline), files, args),
    ),
    export: machineOp({ path, overwrite }, async ({ timeline, files }, args) =>
      exportRom(await WorkingCopy.open(timeline), files, args.path),
    ),
  },
};
