/** A token bucket that holds `burstSeconds` of its rate. */
export class Rate {
  #tokens: number;
  #at = Date.now();

  constructor(
    private readonly perSecond: number,
    private readonly burstSeconds = 2,
  ) {
    this.#tokens = perSecond * burstSeconds;
  }

  allows(cost = 1): boolean {
    const now = Date.now();
    this.#tokens = Math.min(
      this.perSecond * this.burstSeconds,
      this.#tokens + ((now - this.#at) / 1000) * this.perSecond,
    );
    this.#at = now;
    if (this.#tokens < cost) return false;
    this.#tokens -= cost;
    return true;
  }
}
