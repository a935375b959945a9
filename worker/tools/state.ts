import * as z from "zod";
import { overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { screenshot } from "../engine/calls/running.ts";
import { exportBatterySave, importBatterySave } from "../features/states/battery-save.ts";
import * as states from "../features/states/states.ts";
import { fileInput } from "./fields.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";

const name = z.string().min(1).max(100);
const savedBy = z.string().optional().describe("Which machine's, among states of one name");

export const state: ConsoleTool = {
  name: "state",
  description: `States are kept with the game, through reloads and rebuilds.
- save, load, delete: by "name". After load the picture is the saved one; "frame" goes on counting and does not go back.
- list: this game's states, newest first.
- export: the named state, or the present moment, to "path" (without one, as base64).
- import: load a file from export, given as "path" or "base64", and keep it if "name" is given. A state of another game or core is refused.
- exportSram, importSram: the battery save, as other emulators keep it. Most games read it only at start-up, so import with "reset".`,
  example: { op: "save", name: "before-boss" },
  ops: {
    save: machineOp({ name }, states.save),
    load: machineOp({ name, savedBy, screenshot }, states.load),
    list: machineOp(paging, states.list),
    delete: machineOp({ name, savedBy }, states.remove),
    export: machineOp(
      { name: name.optional(), savedBy, path: path.optional(), overwrite },
      states.exportFile,
    ),
    import: machineOp({ ...fileInput, name: name.optional(), screenshot }, states.importFile),
    exportSram: machineOp({ path: path.optional(), overwrite }, exportBatterySave),
    importSram: machineOp({ ...fileInput, reset: z.boolean().default(false) }, importBatterySave),
  },
};
