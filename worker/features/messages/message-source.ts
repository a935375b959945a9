/** Gives the lines of any frames of the machine's branch: from a log where it has them, and otherwise by replay. */

import type { Watcher } from "../../cores/instrumentation/tracer.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { SETTLING_FRAMES } from "../../engine/emulator/emulator.ts";
import type { PrintedLine } from "../../engine/emulator/line-printer.ts";
import { type Interruption, Stepper } from "../../engine/emulator/stepper.ts";
import type { Position } from "../../engine/journal/journal.ts";
import { MessageLog } from "../../engine/timeline/message-log.ts";
import type { Timeline } from "../../engine/timeline/timeline.ts";
import { logsKey } from "../debugger/breakpoints/logs-key.ts";

type Visit = (frame: number, lines: readonly PrintedLine[]) => void;

/** The watcher of the logging breakpoints, and the way to tell it which frame runs. */
interface Logging {
  watcher: Watcher;
  debug: { frame: number };
}

/** The game's own lines so far, in the frame that the machine stands inside. */
export function printedSoFar({ emulator, journal }: Timeline): readonly PrintedLine[] {
  if (!journal.position.instruction) return [];
  emulator.debug.show(journal.position);
  return emulator.debug.shown.printer.lines;
}

export class MessageSource {
  stopped: Interruption | undefined;

  static async open(context: MachineContext, budgetSeconds?: number): Promise<MessageSource> {
    const { timeline } = context;
    const key = await logsKey(timeline);
    if (key !== timeline.loggedMessages?.key)
      timeline.loggedMessages =
        key === undefined ? undefined : { key, log: new MessageLog(timeline.journal) };
    const log = timeline.loggedMessages?.log ?? timeline.messages;
    log.follow(timeline.journal.endOf(timeline.journal.position.branch));
    return new MessageSource(context, log, budgetSeconds);
  }

  private constructor(
    private readonly context: MachineContext,
    readonly log: MessageLog,
    private readonly budgetSeconds: number | undefined,
  ) {}

  get hasBreakpoints(): boolean {
    return this.log !== this.context.timeline.messages;
  }

  /** Visits the whole frames from `from` until before `end`, and returns the frame that it got to. */
  async visit(from: number, end: number, visit: Visit): Promise<number> {
    let frame = from;
    while (frame < end && !this.stopped) {
      const lines = this.log.linesOf(frame);
      if (lines) visit(frame++, lines);
      else frame = await this.#replay(frame, end, visit);
    }
    return frame;
  }

  /** The lines so far, in the frame that the machine stands inside. */
  async soFar(): Promise<readonly PrintedLine[]> {
    const { timeline } = this.context;
    const own = printedSoFar(timeline);
    const { position } = timeline.journal;
    if (!position.instruction || !this.hasBreakpoints) return own;
    const reached = position.instruction;
    const whole = await this.preview(position);
    const finished = whole.filter(({ unfinished, instruction = 0 }) => !unfinished && instruction <= reached);
    return [...finished, ...own.filter(({ unfinished }) => unfinished)];
  }

  /** Runs the frame that follows a position on the instrumented core, where each line gets its instruction. */
  async preview(start: Position): Promise<readonly PrintedLine[]> {
    const { timeline } = this.context;
    await timeline.emulator.debug.load();
    return this.#from(start.frame, async (logging) => {
      timeline.replayOn(start).finish();
      if (logging) logging.debug.frame = start.frame;
      timeline.emulator.debug.previewFrame(() => logging?.watcher ?? {});
      return timeline.emulator.printer.lines;
    }).then((lines) => lines ?? []);
  }

  /** Replays until the log has the next frame, and returns that frame. */
  async #replay(from: number, end: number, visit: Visit): Promise<number> {
    const { timeline } = this.context;
    const { emulator, journal } = timeline;
    const afterFrame = () => {
      this.log.replace(journal.position, emulator.printer.lines);
      visit(timeline.frame - 1, emulator.printer.lines);
      // The log's next frames may have been run from a stored keyframe that lacks the start of an unfinished line.
      return this.log.linesOf(timeline.frame) && !emulator.core.printState?.lines;
    };
    const reached = await this.#from(from, async (logging) => {
      await this.#runTo(end, logging, afterFrame);
      return timeline.frame;
    });
    return reached ?? from;
  }

  /** Does something at the start of a frame, and puts the machine back. Returns undefined if the time ran out first. */
  async #from<Result>(
    frame: number,
    action: (logging?: Logging) => Promise<Result>,
  ): Promise<Result | undefined> {
    const { timeline, control } = this.context;
    const { journal, emulator, keyframes } = timeline;
    const logging = this.hasBreakpoints ? await this.#armBreakpoints() : undefined;
    const result = await timeline.temporarily(async () => {
      // A breakpoint must see the frame before, as an access or a line can run across the end of it.
      const first = logging ? Math.max(0, frame - 1) : frame;
      const seek = await timeline.replayTo(journal.positionAt(journal.position.branch, first));
      const stepper = new Stepper(seek, control, 0, this.budgetSeconds);
      await stepper.run(seek.frames);
      this.stopped ??= stepper.stopped;
      if (this.stopped) return undefined;
      seek.finish();
      if (!logging) return action();
      // The next poll or step starts near here, and would otherwise replay from a keyframe again.
      if (seek.frames > SETTLING_FRAMES) keyframes.keepInMemory(journal.position);
      return emulator.debug.watching(logging.watcher, async () => {
        await this.#runTo(frame, logging);
        return this.stopped ? undefined : action(logging);
      });
    });
    emulator.debug.show(journal.position);
    return result;
  }

  async #runTo(
    end: number,
    logging: Logging | undefined,
    isOver: () => unknown = () => false,
  ): Promise<void> {
    const { timeline, control } = this.context;
    const { journal } = timeline;
    const replay = timeline.replayOn(journal.positionAt(journal.position.branch, end));
    const step = () => {
      if (logging) logging.debug.frame = timeline.frame;
      // Nobody looks at these frames.
      return replay.step(SETTLING_FRAMES);
    };
    const stepper = new Stepper({ step }, control, 0, this.budgetSeconds);
    // With a condition, an interrupted run owes no further frames for its picture.
    await stepper.run(replay.frames, isOver);
    this.stopped ??= stepper.stopped;
  }

  async #armBreakpoints(): Promise<Logging | undefined> {
    const { timeline, control } = this.context;
    const [{ Debugger }, { watchLogs }] = await Promise.all([
      import("../debugger/debugger.ts"),
      import("../debugger/breakpoints/logs.ts"),
    ]);
    const debug = await Debugger.open(timeline, control);
    const watcher = await watchLogs(debug, ({ text, breakpoint }) =>
      timeline.emulator.printer.add({ text, breakpoint }),
    );
    return watcher && { watcher, debug };
  }
}
