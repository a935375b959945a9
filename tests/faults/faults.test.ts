import { expect } from "vitest";
import { slowTest } from "../support/tier.ts";
import { faultRun } from "./fault-run.ts";

slowTest(
  "no call is lost, halved or repeated when the relay, a Worker, the tab and the browser are killed",
  async () => {
    const { unanswered, faults } = await faultRun(4, 1);
    expect(faults).toEqual([]);
    expect(unanswered).toBeGreaterThan(0);
  },
  240_000,
);
