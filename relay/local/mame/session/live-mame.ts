import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CallError } from "../../../../worker/base/errors.ts";
import { Queue } from "../../../../worker/base/queue.ts";
import { colour } from "../../../../worker/formats/pictures/drawing.ts";
import type { Picture } from "../../../../worker/formats/pictures/picture.ts";
import type { LiveNvram, NvramAtEnd } from "../nvram/live-nvram.ts";
import type { Setup } from "../setup/setup.ts";
import type { Bridge } from "./bridge.ts";

/** A call that arrives while the machine runs freely waits for this long at most, and one frame. */
const FREE_SLICE_MS = 5;
/** Real-time play catches up on a delay of this long at most. */
const MAX_LAG_MS = 100;

export interface Description {
  system: string;
  title: string;
  frameSeconds: number;
  /** The display's width over its height, after rotation. */
  aspect: number;
  /** The digital inputs, by the names that `mame_send_input` takes. `type` is MAME's token, such as "COIN1". */
  inputs: { name: string; type: string }[];
}

interface Launch {
  session: string;
  setup: Setup;
  stateDirectory: string;
  /** A folder in the work directory that only this MAME uses. It is removed when the MAME ends. */
  scratch: string;
  debug: boolean;
  nvram: LiveNvram | undefined;
}

/** The result of a short burst of frames. MAME reads no request while it runs, so long runs are cut into slices. */
export interface Slice {
  ran: number;
  /** Set if a breakpoint or watchpoint, or Lua that called `emu.pause()`, ended the slice early. */
  stopped?: "debugger" | "pause";
}

type Pace = "paused" | "unthrottled" | "realTime";

/** One MAME that stays up between calls. Only `call` waits for an agent's call to end, so the page avoids it. */
export class LiveMame {
  readonly session: string;
  readonly system: string;
  readonly title: string;
  readonly aspect: number;
  readonly inputs: Description["inputs"];
  /** Settles once MAME and its scratch directory have gone. */
  readonly ended: Promise<CallError>;
  /** Set by the time that `ended` settles, if MAME changed its NVRAM. */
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

  /** Sends one command to `lua/live/`. If the machine is running, it is served between two slices. */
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
      const argb = new Uint32Array(new Uint8Array(await readFile(path)).buffer);
      return { ...size, pixels: argb.map((pixel) => colour(pixel & 0xffffff)) };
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
        due = Math.max(due + this.#frameMs, performance.now() - MAX_LAG_MS);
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
