import { CallError } from "../../../../worker/base/errors.ts";
import { KeyedQueue } from "../../../../worker/base/queue.ts";
import type { LiveMame } from "./live-mame.ts";

const MAX_LIVE = 8;
const MAX_EXIT_CAUSES = 100;

export interface LiveListener {
  /** The MAME was launched, ran frames, loaded a state, paused or resumed. This is called often, so it must be cheap. */
  changed(mame: LiveMame): void;
  ended(mame: LiveMame): void;
}

interface LiveOptions {
  listener: LiveListener;
  /** A running MAME that nobody has called for this long is paused. */
  idleMs: number;
  maxLive?: number;
}

/** `signal` aborts when the relay closes. */
type Starter = (idleMs: number, signal: AbortSignal) => Promise<LiveMame>;

/** Each session's live MAME. */
export class LiveSessions {
  readonly #live = new Map<string, LiveMame>();
  /** For each session whose MAME ended unexpectedly, the error that its next call gets. */
  readonly #exitCauses = new Map<string, CallError>();
  readonly #starting = new Set<string>();
  readonly #changes = new KeyedQueue();
  readonly #closing = new AbortController();

  constructor(private readonly options: LiveOptions) {}

  find(session: string): LiveMame | undefined {
    return this.#live.get(session);
  }

  require(session: string): LiveMame {
    const mame = this.find(session);
    if (!mame)
      throw (
        this.#exitCauses.get(session) ??
        new CallError("No live MAME is running. Call mame_launch first.", 409)
      );
    mame.lastCalled = performance.now();
    return mame;
  }

  /** The old MAME goes only once the new one is up, so that a mistyped launch loses nothing. */
  launch(session: string, start: Starter): Promise<LiveMame> {
    return this.#changes.run(session, async () => {
      const { listener, idleMs, maxLive = MAX_LIVE } = this.options;
      if (new Set([...this.#live.keys(), ...this.#starting, session]).size > maxLive) {
        throw new CallError(
          `${maxLive} sessions have a live MAME, which is the most. Call mame_session_stop in one of them, or close one on the page.`,
          429,
        );
      }
      this.#starting.add(session);
      try {
        const mame = await this.#replace(session, () => start(idleMs, this.#closing.signal));
        this.#live.set(session, mame);
        mame.onChange = () => this.find(session) === mame && listener.changed(mame);
        void mame.ended.then((cause) => this.#onExit(mame, cause));
        listener.changed(mame);
        return mame;
      } finally {
        this.#starting.delete(session);
      }
    });
  }

  async stop(session: string): Promise<void> {
    await this.#changes.run(session, () => this.#remove(session));
  }

  async close(): Promise<void> {
    this.#closing.abort(new CallError("The relay is closing.", 503));
    await Promise.all([...this.#live.keys(), ...this.#starting].map((session) => this.stop(session)));
  }

  async #replace(session: string, start: () => Promise<LiveMame>): Promise<LiveMame> {
    const mame = await start();
    const old = await this.#remove(session, "The live MAME was replaced by mame_launch.");
    const { nvram } = mame.launch;
    if (!old?.keptNvram || !(await nvram?.isOutdated())) return mame;
    // The old one wrote its NVRAM only as it ended, which was too late for this one.
    nvram?.discard();
    await mame.stop();
    return start();
  }

  async #remove(session: string, why?: string): Promise<LiveMame | undefined> {
    const mame = this.find(session);
    this.#exitCauses.delete(session);
    if (!mame) return undefined;
    this.#live.delete(session);
    await mame.stop(why);
    this.options.listener.ended(mame);
    return mame;
  }

  #onExit(mame: LiveMame, cause: CallError): void {
    if (this.find(mame.session) !== mame) return;
    this.#live.delete(mame.session);
    this.#exitCauses.set(mame.session, new CallError(`No live MAME is running. ${cause.message}`, 409));
    for (const session of [...this.#exitCauses.keys()].slice(0, -MAX_EXIT_CAUSES))
      this.#exitCauses.delete(session);
    this.options.listener.ended(mame);
  }
}
