import * as z from "zod";
import { pageAs, paging } from "../base/calls/paging.ts";
import { describeMachine, listCoreOptions, reset } from "../features/control/machine.ts";
import { type ConsoleTool, machineName, machineOp, workspaceOp } from "./ops.ts";

export const host: ConsoleTool = {
  name: "host",
  description: `A machine is one running game.
- status: the machine's game, frame and held buttons.
- list: every machine in the tab, and whose it is.
- reset: press the reset button, or with "hard" switch off and on. Battery RAM is kept, and the frame count goes on.
- resume, pause: start and stop running in real time.
- fork: copy the machine, history and all, to try two things. Reach the copy through "machine".
- unload: end the machine. Its game, states and battery save stay in the library.
- options: the core's options, for loadMedia's "coreOptions".`,
  example: { op: "status" },
  defaultOp: "status",
  ops: {
    status: machineOp({}, describeMachine),
    list: workspaceOp({ changes: false }, paging, ({ machines }, args) =>
      pageAs("machines", machines.list(), args),
    ),
    reset: machineOp({ hard: z.boolean().default(false).describe("Cycle the power") }, reset),
    pause: machineOp({}, ({ machine, batch }) => {
      machine.pause(batch);
      return { running: false };
    }),
    resume: machineOp({}, ({ machine, session, role }) => {
      machine.resume({ session, role });
      return { running: true };
    }),
    fork: workspaceOp(
      { changes: true },
      { name: machineName.optional().describe("For the copy") },
      ({ machines }, { name }) => machines.fork(name),
    ),
    unload: workspaceOp({ changes: true }, {}, async ({ machines }) => ({
      ...(await machines.unload()),
      unloaded: true,
    })),
    options: machineOp(paging, listCoreOptions),
  },
};
