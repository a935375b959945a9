import type { Files } from "../../base/calls/files.ts";
import type { CallControl } from "../emulator/stepper.ts";
import type { StartJob } from "../machine/jobs.ts";
import type { Machine } from "../machine/machine.ts";
import type { OnScreen } from "../play/display.ts";
import type { Actor } from "../storage/actor.ts";
import type { Batch } from "../storage/database.ts";
import type { Timeline } from "../timeline/timeline.ts";

export interface CallContext extends Actor {
  /** It commits with the call's result, or not at all. */
  batch: Batch;
  files: Files;
  /** Starts a Worker for a job, which lasts until the call ends. */
  startJob: StartJob;
  /** The address of the page. */
  site: string;
}

export interface MachineContext extends CallContext {
  machine: Machine;
  timeline: Timeline;
  control: CallControl;
  /** What the person who called had on their screen. Only an op that `pins` gets it. */
  seen?: OnScreen | undefined;
}
