/** Runs and steps the machine for the editor, and tells the editor when anyone else does. */
import { messageOf } from "../../../worker/base/errors.ts";
import { followRecording, hasStoppingBreakpoints } from "../../../worker/base/protocol/follow-recording.ts";
import type { EditorBreakpoints } from "./breakpoints.ts";
import type { Hit, RemoteMachine, Status } from "./remote-machine.ts";

export const THREAD = 1;

export type SendEvent = (event: string, body?: Record<string, unknown>) => void;

interface Moved {
  hit?: Hit | null;
  reached?: boolean;
  stopped?: string;
}

interface Stop {
  reason: string;
  hit?: Hit | null | undefined;
  /** Why the machine did not get where it was sent. */
  text?: string | undefined;
}

const momentOf = ({ sha1, frame, position }: Status) => `${sha1} ${frame} ${position.instruction}`;
const historyOf = ({ position }: Status) => `${position.branch} ${position.index}`;

export class Execution {
  /** What the editor has last been told. */
  #known: Status | undefined;
  #move: AbortController | undefined;

  constructor(
    private readonly remote: RemoteMachine,
    private readonly breakpoints: EditorBreakpoints,
    private readonly send: SendEvent,
    /** This is called before the editor hears of a stop, so that what the game printed comes first. */
    private readonly beforeStop: (status: Status) => Promise<void>,
  ) {}

  /** Reports what has changed since the editor was last told. `stop` is given when the editor itself moved the machine. */
  async look(stop?: Stop): Promise<void> {
    const [known, status] = [this.#known, await this.remote.status()];
    this.#known = status;
    if (known && known.sha1 !== status.sha1) {
      this.send("output", { category: "console", output: "A new build has been loaded.\n" });
      for (const breakpoint of await this.breakpoints.setAgain())
        this.send("breakpoint", { reason: "changed", breakpoint });
    }
    await this.beforeStop(status);
    if (status.running) {
      if (stop || known?.running === false)
        this.send("continued", { threadId: THREAD, allThreadsContinued: true });
    } else if (stop || !known || known.running || momentOf(known) !== momentOf(status)) {
      const { reason, hit, text = hit?.conditionError }: Stop = stop ?? { reason: "pause", hit: status.hit };
      if (text) this.send("output", { category: "important", output: `${text}\n` });
      const why = hit ? this.breakpoints.explain(hit) : { reason, hitBreakpointIds: undefined };
      if (hit && why.hitBreakpointIds?.length === 0) {
        const output = `This breakpoint is not the editor's. To remove it, enter: breakpoint {"op": "remove", "id": ${hit.breakpoint}}\n`;
        this.send("output", { category: "console", output });
      }
      this.send("stopped", { ...why, threadId: THREAD, allThreadsStopped: true });
    } else if (historyOf(known) !== historyOf(status)) this.send("invalidated", { areas: ["variables"] });
  }

  step(args: Record<string, unknown>): Promise<void> {
    return this.#moving(async (signal) => {
      const { hit, reached } = await this.remote.call<Moved>("cpu", args, signal);
      const short = args.back
        ? "There is no earlier line to go back to."
        : "The step did not end in 600 frames. Set a breakpoint and continue.";
      return { reason: "step", hit, text: reached === false && !hit ? short : undefined };
    });
  }

  reverse(): Promise<void> {
    return this.#moving(async (signal) => {
      if (!(await hasStoppingBreakpoints(this.remote.call.bind(this.remote))))
        return { reason: "step", text: "Set a breakpoint to go back to." };
      const { hit, stopped } = await this.remote.call<Moved>("breakpoint", { op: "reverse" }, signal);
      const missed = stopped
        ? "Time ran out before a breakpoint was found."
        : "No breakpoint was hit before this moment.";
      return { reason: "step", hit, text: hit ? undefined : missed };
    });
  }

  resume(): Promise<void> {
    return this.#moving(async (signal) => {
      const { remote } = this;
      const stop = await followRecording<Moved["hit"]>((tool, args) => remote.call(tool, args, signal));
      if (stop) return { reason: "pause", ...stop };
      await remote.call("host", { op: "resume" }, signal);
      // The editor already takes it to be running, and it may have stopped again by the next look.
      this.#known &&= { ...this.#known, running: true };
      return undefined;
    });
  }

  /** Ends a move that is under way, which leaves the machine where that began. */
  interrupt(): void {
    this.#move?.abort();
  }

  async pause(): Promise<void> {
    await this.remote.call("host", { op: "pause" });
    await this.look({ reason: "pause" });
  }

  async #moving(move: (signal: AbortSignal) => Promise<Stop | undefined>): Promise<void> {
    this.#move = new AbortController();
    const { signal } = this.#move;
    const stop = await move(signal).catch((error) => ({ reason: "step", text: messageOf(error) }));
    if (!signal.aborted) await this.look(stop);
  }
}
