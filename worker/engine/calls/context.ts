import type { Files } from "../../base/calls/files.ts";
import type { CallControl } from "../emulator/stepper.ts";
import type { StartJob } from "../machine/jobs.ts";
import type { Machine } from "../machine/machine.ts";
import type { OnScreen } from "../play/display.ts";
import type { Actor } from "../storage/actor.ts";
import type { Batch } from "../storage/database.ts";
import type { Timeline } from "../timeline/timeline.ts";

export interface CallContext extends Actor {
  /** Commits with the call's result, or not at all. */
  batch: Batch;
  files: Files;
  /** A Worker for a job, until the call ends. */
  startJob: StartJob;
  /** The address of the page. */
  site: string;
}

export interface MachineContext extends CallContext {
  machine: Machine;
  timeline: Timeline;
  control: CallControl;
  /** For an op that `pins`: what the person who called it had on their screen. */
  seen?: OnScreen | undefined;
}
