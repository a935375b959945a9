import * as z from "zod";
import { pageOf, paging } from "../base/calls/paging.ts";
import { otherRomNotes } from "../engine/timeline/other-rom.ts";
import { resetOf } from "../engine/timeline/perform.ts";
import { type ConsoleTool, machineName, machineOp, workspaceOp } from "./ops.ts";
import { unlessCurrentSave } from "./state.ts";

const MAX_CHOICES = 16;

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
    status: machineOp({}, ({ machine, timeline }) => {
      const { platform, core, coreVersion, title, sha1, game } = timeline.run;
      const { running } = machine.status;
      const notes = otherRomNotes(timeline.run);
      return {
        platform,
        core,
        coreVersion,
        title,
        sha1,
        game,
        running,
        fps: timeline.emulator.fps,
        held: timeline.held,
        notes: notes.length > 0 ? notes : undefined,
      };
    }),
    list: workspaceOp({ changes: false }, paging, ({ machines }, args) => {
      const { items, position } = pageOf(machines.list(), args);
      return { ...position, machines: items };
    }),
    reset: machineOp(
      { hard: z.boolean().default(false).describe("Cycle the power") },
      async ({ timeline }, { hard }) => {
        timeline.apply(resetOf(timeline.emulator, hard));
        return { reset: hard ? "hard" : "soft", ...(await unlessCurrentSave(timeline)) };
      },
    ),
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
    options: machineOp(paging, ({ timeline }, args) => {
      const all = [...timeline.emulator.core.environment.options].map(([name, { value, choices }]) => ({
        name,
        value,
        choices:
          choices.length > MAX_CHOICES
            ? [...choices.slice(0, MAX_CHOICES), `… ${choices.length} in all`]
            : choices,
      }));
      const { items, position } = pageOf(all, args);
      return { ...position, options: items };
    }),
  },
};
