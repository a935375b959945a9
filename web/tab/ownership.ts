const LOCK = "romtab.owner";
/** A page that is reloading gives up its lock and asks for it again within this time. */
const RELOAD_MS = 1500;
const HAND_OVER_MS = 2000;

export interface OwnershipHandlers {
  /** Called when this tab gets the storage. It returns the clean-up to run before another tab may have it. */
  acquired(): Promise<() => Promise<void>>;
  watching(): void;
}

/** A Web Lock picks the one tab that may write the storage. The others wait, and can ask for it. */
export class Ownership {
  readonly #channel = new BroadcastChannel(LOCK);
  #waiting = new AbortController();

  constructor(private readonly handlers: OwnershipHandlers) {
    void this.#claim({ signal: AbortSignal.timeout(RELOAD_MS / 2) });
  }

  async takeOver(): Promise<void> {
    this.#waiting.abort();
    this.#channel.postMessage("hand over");
    // An owner that is frozen cannot hand over.
    if (!(await this.#hold({ signal: AbortSignal.timeout(HAND_OVER_MS) }))) await this.#hold({ steal: true });
    await this.#watch();
  }

  async #claim(options: LockOptions): Promise<void> {
    await this.#hold(options);
    await this.#watch();
  }

  async #watch(): Promise<void> {
    this.handlers.watching();
    this.#waiting = new AbortController();
    const { signal } = this.#waiting;
    await navigator.locks.request(LOCK, { signal }, () => {}).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, RELOAD_MS));
    if (!signal.aborted) void this.#claim({ ifAvailable: true });
  }

  /** Settles when this tab no longer owns the storage, and says whether it ever did. */
  async #hold(options: LockOptions): Promise<boolean> {
    let release: (() => Promise<void>) | undefined;
    const own = async (lock: Lock | null) => {
      if (!lock) return;
      release = await this.handlers.acquired();
      await new Promise((resolve) => {
        this.#channel.onmessage = resolve;
      });
      await release();
    };
    // The request rejects if the wait was too long, or if the lock was stolen.
    await navigator.locks.request(LOCK, options, own).catch(() => release?.());
    this.#channel.onmessage = null;
    return release !== undefined;
  }
}
