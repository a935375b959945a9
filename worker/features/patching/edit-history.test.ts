import { expect, test } from "vitest";
import { withStep } from "./edit-history.ts";

const step = (label, length) => ({
  label,
  by: "",
  size: 0,
  claims: [],
  edits: [{ offset: 0, bytes: new Uint8Array(length) }],
});
const labelsAfter = (lengths) =>
  lengths.reduce((steps, length, at) => withStep(steps, step(at, length)), []).map(({ label }) => label);

test("the history keeps the newest 100 steps or 4 MB, and always the last step", () => {
  expect(labelsAfter(Array(150).fill(1))).toEqual(Array.from({ length: 100 }, (_, at) => 50 + at));
  expect(labelsAfter([1, 3 * 2 ** 20, 1, 2 * 2 ** 20])).toEqual([2, 3]);
  expect(labelsAfter([1, 5 * 2 ** 20])).toEqual([1]);
});
