const SLICE_MS = 50;

/** Lets messages in during long work: a cancellation, or the page asking whether the Worker is alive. */
export class TimeSlicer {
  #until = performance.now() + SLICE_MS;

  get isDue(): boolean {
    return performance.now() >= this.#until;
  }

  /** Waits for a message and not for a timer, which would add 4 ms to every slice. */
  async yield(): Promise<void> {
    const { port1, port2 } = new MessageChannel();
    await new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
    port1.close();
    this.#until = performance.now() + SLICE_MS;
  }
}
