/** `npm test` must end in ten minutes, so it leaves the slowest variants of what it covers to `npm run test:full`. */
import { test } from "vitest";

export const isFull = process.env.TIER === "full";
export const slowTest = test.runIf(isFull);

/** A test's cases, of which `npm test` takes only the quick ones. */
export const casesOf = (quick, slow) => (isFull ? [...quick, ...slow] : quick);

/** Of a list of platforms' ids, those in `quick`, or all in the full run. */
export const platformsOf = (all, ...quick) => all.filter((id) => isFull || quick.includes(id));
