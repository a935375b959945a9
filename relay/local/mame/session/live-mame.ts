import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CallError } from "../../../../worker/base/errors.ts";
import { Queue } from "../../../../worker/base/queue.ts";
import type { Picture } from "../../../../worker/formats/pictures/picture.ts";
import type { LiveNvram, NvramAtEnd } from "../nvram/live-nvram.ts";
import type { Setup } from "../setup/setup.ts";
import type { Bridge } from "./bridge.ts";
import type { ShowableMame } from "./showable.ts";

/** A call that arrives while the machine runs freely waits for this long at most, and one frame. */
const FREE_SLICE_MS = 5;
/** Real time does not hurry to make up for a longer hold-up than this. */
const MOST_LAG_MS = 100;

export interface Description {
  system: string;
  title: string;
  frameSeconds: number;
  aspect: number;
  inputs: ShowableMame["inputs"];
}

export interface Launch {
  session: string;
  setup: Setup;
  stateDirectory: string;
  /** This MAME's alone, inside the work directory, and removed when it ends. */
  scratch: string;
  debug: boolean;
  nvram: LiveNvram | undefined;
}

export interface Slice {
  ran: number;
  /** By a breakpoint or watchpoint, or by Lua that called `emu.pause()`. */
  stopped?: "debugger" | "pause";
}

type Pace = "paused" | "unthrottled" | "realTime";

/** One MAME that stays up between calls. */
export class LiveMame implements ShowableMame {
  readonly session: string;
  readonly system: string;
  readonly title: string;
  readonly aspect: number;
  readonly inputs: ShowableMame["inputs"];
  /** Settles once MAME and its scratch directory have gone. */
  readonly ended: Promise<CallError>;
  /** Set by then, if MAME changed its NVRAM. */
  keptNvram: NvramAtEnd | undefined;
  lastCalled = performance.now();
  /** Whether a call is running frames. */
  isStepping = false;
  onChange = () => {};
  readonly #calls = new Queue();
  readonly #pictures = new Queue();
  readonly #frameMs: number;
  #pace: Pace = "paused";
  #isLooping = false;
  #stopCause: CallError | undefined;

  constructor(
    readonly bridge: Bridge,
    readonly launch: Launch,
    description: Description,
    private readonly idleMs: number,
  ) {
    this.session = launch.session;
    ({ system: this.system, title: this.title, aspect: this.aspect, inputs: this.inputs } = description);
    this.#frameMs = description.frameSeconds * 1000;
    this.ended = bridge.ended.finally(async () => {
      this.#pace = "paused";
      this.keptNvram = await launch.nvram?.close();
      await rm(launch.scratch, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
    });
  }

  get frame(): number {
    return this.bridge.frame;
  }

  get isRunning(): boolean {
    return this.#pace !== "paused";
  }

  /** One command of `lua/live/`. It goes in between the slices of whatever is running. */
  async request<Value = unknown>(command: string, params: object = {}, seconds?: number): Promise<Value> {
    if (this.#stopCause) throw this.#stopCause;
    const before = this.frame;
    const value = await this.bridge.request<Value>(command, params, seconds);
    if (this.frame !== before) this.onChange();
    return value;
  }

  /** Runs `task` after the calls before it. Meanwhile no frame runs but those that it asks for. */
  call<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    return this.#calls.run(task).finally(() => {
      this.isStepping = false;
      this.lastCalled = performance.now();
    });
  }

  setPace(pace: Pace): void {
    this.lastCalled = performance.now();
    if (pace === this.#pace) return;
    this.#pace = pace;
    this.onChange();
    if (this.isRunning && !this.#isLooping) void this.#runFreely();
  }

  async play(): Promise<void> {
    this.setPace("realTime");
  }

  async pause(): Promise<void> {
    this.setPace("paused");
    // Lets a slice that is under way end, so that `frame` is final.
    await this.request("check_inputs", { fields: [] });
  }

  async setInput(field: string, value: number): Promise<void> {
    this.lastCalled = performance.now();
    await this.request("set_input", { field, value });
  }

  picture(): Promise<Picture & { isDrawn: boolean }> {
    return this.#pictures.run(async () => {
      const path = join(this.launch.scratch, "picture.argb");
      const size = await this.request<{ width: number; height: number; isDrawn: boolean }>("picture", {
        path,
      });
      const pixels = new Uint32Array(new Uint8Array(await readFile(path)).buffer).map(
        (argb) => 0xff000000 | ((argb & 0xff) << 16) | (argb & 0xff00) | ((argb >> 16) & 0xff),
      );
      return { ...size, pixels };
    });
  }

  takeTapError(): string | undefined {
    const { tapError } = this.bridge;
    this.bridge.tapError = undefined;
    return tapError;
  }

  async stop(why = "The live MAME was stopped. Call mame_launch to start another."): Promise<void> {
    this.#stopCause ??= new CallError(why, 409);
    await (this.launch.nvram ? this.bridge.close(this.#stopCause) : this.bridge.end(this.#stopCause));
    await this.ended;
  }

  async #runFreely(): Promise<void> {
    this.#isLooping = true;
    let due = performance.now();
    try {
      while (this.isRunning) {
        await this.#calls.run(() => this.#freeSlice());
        if (this.#pace !== "realTime") continue;
        due = Math.max(due + this.#frameMs, performance.now() - MOST_LAG_MS);
        await sleep(due - performance.now());
      }
    } catch {
      // MAME has gone, and the next call is told why.
      this.#pace = "paused";
    }
    this.#isLooping = false;
  }

  async #freeSlice(): Promise<void> {
    if (performance.now() - this.lastCalled > this.idleMs) this.setPace("paused");
    if (!this.isRunning) return;
    const frames = this.#pace === "realTime" ? 1 : Number.MAX_SAFE_INTEGER;
    const { stopped } = await this.request<Slice>("run", { frames, ms: FREE_SLICE_MS });
    if (stopped) this.setPace("paused");
  }
}
