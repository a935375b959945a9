/** `tests/corpus/black-screen.test.ts` has every mistake on every platform. */
import { expect, test } from "vitest";
import { isBlank } from "../../worker/features/verify/blank-screen/is-blank.ts";
import { MISTAKES } from "../support/mistakes.ts";
import { variantRom } from "../support/variants.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const COUNTER = 0xc010;

async function loaded(edits) {
  await tab.load(call, "game.gb", variantRom("gb", edits));
  await call("frame", { op: "step", frames: 20 });
}

const CHOSEN = ["BGP at 0", "signed tile numbers", "a wait for LY with the display off"];

test.each(MISTAKES.filter(([, name]) => CHOSEN.includes(name)))(
  "%s with %s gets %s, and the machine does not move",
  async (_, __, names, words, edits) => {
    await loaded(edits);
    const counter = await peek(call, COUNTER);
    const { causes, ...rest } = await call("frame", { op: "verify" });
    expect(rest).toMatchObject({ frame: 20, framesChecked: 60, drawing: false });
    expect(causes.map(({ cause }) => cause).join(" ")).toBe(names);
    expect(causes[0]).toMatchObject({ seen: expect.stringMatching(words), fix: expect.any(String) });
    expect(await peek(call, COUNTER)).toBe(counter);
  },
);

const atCount = (count, text) => ({
  "inc (hl)": `&& / ld a, (hl) / cp #${count} / jr nz, 9$ / ${text} / 9$:`,
});

test("a game that is slow to show its picture gets no cause", async () => {
  await loaded({ "ld a, #0xE4": "xor a", ...atCount(200, "ld a, #0xE4 / ldh (BGP), a") });
  const { drawing, causes, drawsByFrame } = await call("frame", { op: "verify" });
  expect([drawing, causes]).toEqual([false, []]);
  const drawsAt = async (frames) => (await call("frame", { op: "verify", frames })).drawing;
  expect([await drawsAt(drawsByFrame - 30), await drawsAt(drawsByFrame - 20)]).toEqual([false, true]);
});

test.each([
  ["runs through zeros", ["crashed"], "di / jp zeros"],
  ["has parked", [], "di / 8$: jr 8$"],
])("a picture that stands still while the CPU %s gets %j", async (_, names, text) => {
  const zeros = { ei: `&& / jr frame / zeros: ${"nop / ".repeat(60)}jr zeros` };
  await loaded({ ...zeros, ...atCount(5, text) });
  await call("frame", { op: "step", frames: 1 });
  const { causes } = await call("frame", { op: "verify", frames: 2 });
  expect(causes.map(({ cause }) => cause)).toEqual(names);
});

test.each([
  [true, ["....", "....", "...."]],
  [true, ["....", ".###", ".###"]],
  [false, ["....", ".###", ".#.#"]],
  [false, ["....", ".#..", "...."]],
])("blank is %s of %j", (blank, rows) => {
  const pixels = Uint32Array.from(rows.join(""), (pixel) => pixel.charCodeAt(0));
  expect(isBlank({ width: 4, height: 3, pixels })).toBe(blank);
});
