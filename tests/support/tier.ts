/** `npm test` must end in ten minutes, so it leaves the slowest variants of what it covers to `npm run test:full`. */
import { test } from "vitest";

export const isFull = process.env.TIER === "full";
export const slowTest = test.runIf(isFull);
