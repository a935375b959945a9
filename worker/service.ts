import { proxy } from "comlink";
import { Files } from "./base/calls/files.ts";
import { CallError } from "./base/errors.ts";
import { limits } from "./base/limits.ts";
import type { FileReply, FileRequest, Progress } from "./base/protocol/wire.ts";
import type { CoreLoader } from "./cores/libretro/runtime.ts";
import { bootRun } from "./engine/emulator/boot.ts";
import { type CallControl, cancelled } from "./engine/emulator/stepper.ts";
import type { JournalEvent, Position } from "./engine/journal/journal.ts";
import { JobWorkers } from "./engine/machine/jobs.ts";
import { Machine, type MachineListener, type MachineStatus, type Settled } from "./engine/machine/machine.ts";
import { type Spawn, WatchedWorker } from "./engine/machine/watched-worker.ts";
import type { OnScreen } from "./engine/play/display.ts";
import type { PlayBreakpoints } from "./engine/play/player.ts";
import type { Actor } from "./engine/storage/actor.ts";
import { breakpoints, type MachineRecord, type Run } from "./engine/storage/records.ts";
import { mirrorsOn } from "./engine/symbols/mirrors.ts";
import { SymbolTable } from "./engine/symbols/symbol-table.ts";
import { openTimeline } from "./engine/timeline/open-timeline.ts";
import { type Overview, overview } from "./engine/timeline/overview.ts";
import type { Timeline } from "./engine/timeline/timeline.ts";
import type { CountedHit } from "./features/debugger/breakpoints/standing-hit.ts";
import { explorerJob } from "./features/explorer/job-kind.ts";
import type { FigurePoint, GraphicsItem, ViewRequest } from "./features/graphics/inspector/figures.ts";
import type { ShownView } from "./features/graphics/inspector/inspector.ts";
import { withNewMessages } from "./features/messages/new-messages.ts";
import type { BuildSymbols, CarriedEvent } from "./features/rebuilds/carry-events.ts";
import { regressionJob } from "./features/regression/job-kind.ts";
import { toolByName } from "./tools/index.ts";

const PROGRESS_MS = 250;

const inspector = () => import("./features/graphics/inspector/inspector.ts");
const standingHit = () => import("./features/debugger/breakpoints/standing-hit.ts");

async function loadSymbols(timeline: Timeline): Promise<void> {
  timeline.symbols = await SymbolTable.open(timeline.run.game, timeline.run.sha1, timeline.emulator.rom);
  timeline.symbols.mirrors = mirrorsOn(timeline.emulator);
}

/** The tab, as a machine's Worker sees it. */
export interface MachineHost extends MachineListener {
  progress(callId: string, progress: Progress): void;
  file(callId: string, request: FileRequest): Promise<FileReply>;
}

/** A call whose arguments the tab has already checked. */
export interface MachineCall extends Actor {
  id: string;
  tool: string;
  op: string;
  args: Record<string, unknown>;
  waitedMs: number;
  /** Goes up whenever any game's names may have changed. */
  symbolsRevision: number;
  site: string;
  /** A hash of the tool and arguments that the caller sent, for the receipt. */
  fingerprint?: string;
  seen?: OnScreen | undefined;
}

export type Opened = MachineStatus | { refusal: string; status: CallError["status"] };

export type MachineWorker = WatchedWorker<MachineService>;

/** What a Worker exposes through comlink. */
export class MachineService {
  #opened: { machine: Machine; host: MachineHost } | undefined;
  readonly #controls = new Map<string, CallControl>();

  #symbolsRevision: number | undefined;

  constructor(
    private readonly loadCore: CoreLoader,
    private readonly spawn: Spawn,
  ) {}

  /** Fetches a core while the Worker waits for its machine. If this fails, `open` tries again and says why. */
  async preload(core: string): Promise<void> {
    await this.loadCore(core).catch(() => {});
  }

  /** Starts a job, in a Worker that holds no machine. */
  async job(name: string): Promise<object> {
    const kind = [explorerJob, regressionJob].find((known) => known.name === name);
    if (!kind) throw new Error(`There is no job called ${name}.`);
    return proxy(await kind.load(this.loadCore));
  }

  /** `rom` is for a run that is not stored yet. A refusal is returned, as comlink drops an error's class. */
  async open(record: MachineRecord, run: Run, host: MachineHost, rom?: Uint8Array): Promise<Opened> {
    try {
      const machine = await Machine.open(
        record,
        await openTimeline(run, () => bootRun(this.loadCore, run, rom)),
        host,
        {
          describeCaveats: async (...args) =>
            (await import("./features/verify/caveats.ts")).describeCaveats(...args),
          armBreakpoints: (...args) => this.#armBreakpoints(...args),
        },
      );
      this.#opened = { machine, host };
      return machine.status;
    } catch (error) {
      if (error instanceof CallError) return { refusal: error.message, status: error.status };
      throw error;
    }
  }

  async call(call: MachineCall): Promise<Settled> {
    const { machine, host } = this.#open;
    const op = toolByName(call.tool).ops[call.op];
    if (op?.on !== "machine") throw new Error(`${call.tool} ${call.op} does not run in a machine.`);
    const control = this.#control(call);
    const files = new Files((request) => host.file(call.id, request), call);
    this.#controls.set(call.id, control);
    const jobWorkers = new JobWorkers(
      () => new WatchedWorker<MachineService>(this.spawn, limits.hangMs, () => {}),
    );
    const { timeline } = machine;
    try {
      return await machine.transact(call, async (batch) => {
        if (control.cancelled) throw cancelled();
        if (call.symbolsRevision !== this.#symbolsRevision) {
          await loadSymbols(timeline);
          await machine.redescribeHit(batch, async (stop) =>
            (await standingHit()).withPresentNames(timeline, stop),
          );
        }
        timeline.symbols.mirrors = mirrorsOn(timeline.emulator);
        this.#symbolsRevision = call.symbolsRevision;
        if (timeline.journal.position.instruction) await timeline.emulator.debug.load();
        timeline.emulator.debug.show(timeline.journal.position);
        timeline.symbols.notes.clear();
        const { site, seen, session, role } = call;
        const { startJob } = jobWorkers;
        const context = { machine, timeline, batch, files, startJob, site, control, seen, session, role };
        const run = () => op.run(context, call.args);
        const answer = await (op.jumps ? run() : withNewMessages(context, call.args, run));
        return timeline.symbols.withNotes(answer);
      });
    } finally {
      this.#controls.delete(call.id);
      jobWorkers.endAll();
    }
  }

  cancel(callId: string): void {
    const control = this.#controls.get(callId);
    if (control) control.cancelled = true;
  }

  /** Returns the notes from power-on, such as how the run's first battery save fitted. */
  bootNotes(): string[] {
    return this.#open.machine.timeline.bootNotes;
  }

  commit(): Promise<Settled> {
    return this.#open.machine.transact(undefined, () => ({}));
  }

  resume(): MachineStatus {
    const { machine } = this.#open;
    machine.resume();
    return machine.status;
  }

  /** Stops the machine and commits it, after which its Worker can be ended. */
  close(): Promise<Settled> {
    const { machine } = this.#open;
    return machine.transact(undefined, (batch) => {
      machine.pause(batch);
      return {};
    });
  }

  /** Says what each of this run's writes becomes in a new build. */
  async carryWrites(writes: JournalEvent[], symbols: BuildSymbols): Promise<CarriedEvent[]> {
    const { carryEvents } = await import("./features/rebuilds/carry-events.ts");
    return carryEvents(this.#open.machine.timeline.emulator, symbols, writes);
  }

  /** Describes the hit that the machine stands at, if any, for the `returnToHit` of a new build. */
  async countHit(): Promise<CountedHit | undefined> {
    const { machine } = this.#open;
    let counted: CountedHit | undefined;
    await machine.transact(undefined, async () => {
      if (this.#symbolsRevision === undefined) await loadSymbols(machine.timeline);
      counted = await (await standingHit()).countHit(machine);
      return {};
    });
    return counted;
  }

  returnToHit(counted: CountedHit): Promise<Settled> {
    const { machine } = this.#open;
    return machine.transact(undefined, async (batch) => ({
      note: await (await standingHit()).returnToHit(machine, batch, counted),
    }));
  }

  overview(): Overview {
    return overview(this.#open.machine.timeline);
  }

  async showGraphics(request: ViewRequest): Promise<ShownView> {
    return (await inspector()).showGraphics(this.#open.machine, request);
  }

  async findGraphics(spot: FigurePoint): Promise<GraphicsItem[]> {
    return (await inspector()).findGraphics(this.#open.machine, spot);
  }

  attachCanvas(canvas: OffscreenCanvas | null): void {
    this.#open.machine.player.display.attach(canvas);
  }

  onScreen(): OnScreen | undefined {
    return this.#open.machine.player.display.onScreen;
  }

  attachViewers(port: MessagePort | null): void {
    this.#open.machine.player.display.attachViewers(port);
  }

  attachSpeaker(listener: string, port: MessagePort | null): void {
    this.#open.machine.player.speaker.attach(listener, port);
  }

  /** `holder` tells apart people who share a port. */
  setButtons(port: number, buttons: string[], holder = ""): void {
    this.#open.machine.player.liveInput.set(port, buttons, holder);
  }

  releaseButtonsOf(session: string): Promise<Settled> {
    return this.#open.machine.releaseButtonsOf(session);
  }

  setSpeed(speed: number): void {
    this.#open.machine.player.setSpeed(speed);
  }

  /** Ends agents' calls early, with the frames that they have run. */
  yieldToPerson(): void {
    for (const control of this.#controls.values()) control.yieldToPerson = true;
  }

  /** Any answer shows that the Worker is not stuck. */
  ping(): void {}

  get #open(): { machine: Machine; host: MachineHost } {
    if (!this.#opened) throw new Error("The machine is not open yet.");
    return this.#opened;
  }

  async #armBreakpoints(timeline: Timeline, lastStop?: Position): Promise<PlayBreakpoints | undefined> {
    const stopping = (await breakpoints.values(timeline.run.id)).filter(({ log }) => log === undefined);
    if (stopping.length === 0) return undefined;
    // A machine that wakes to go on playing has had no call yet.
    if (this.#symbolsRevision === undefined) await loadSymbols(timeline);
    const { LiveBreakpoints } = await import("./features/debugger/breakpoints/live.ts");
    return LiveBreakpoints.open(timeline, stopping, lastStop);
  }

  #control(call: MachineCall): CallControl {
    const { machine, host } = this.#open;
    let reportedAt = performance.now();
    return {
      arrivedAt: performance.now() - call.waitedMs,
      cancelled: false,
      yieldToPerson: false,
      onProgress(progress) {
        machine.player.display.drawSoon();
        if (performance.now() - reportedAt < PROGRESS_MS) return;
        reportedAt = performance.now();
        host.progress(call.id, progress);
      },
    };
  }
}
