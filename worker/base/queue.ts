/** Runs tasks one at a time, in the order given. */
export class Queue {
  #last: Promise<unknown> = Promise.resolve();
  #size = 0;

  get isIdle(): boolean {
    return this.#size === 0;
  }

  run<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    this.#size++;
    const result = this.#last.then(task).finally(() => this.#size--);
    this.#last = result.catch(() => {});
    return result;
  }
}

/** A queue for each key, kept only while it has work. */
export class KeyedQueue {
  readonly #queues = new Map<string, Queue>();

  isBusy(key: string): boolean {
    return this.#queues.has(key);
  }

  run<Result>(key: string, task: () => Result | Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(key) ?? new Queue();
    this.#queues.set(key, queue);
    return queue
      .run(task)
      .finally(() => queue.isIdle && this.#queues.get(key) === queue && this.#queues.delete(key));
  }
}
