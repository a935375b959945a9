import { expect, test } from "vitest";
import { isFull } from "../support/tier.ts";
import { variantRom } from "../support/variants.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");

/** The NES probe with its pad read in a main loop, which does `work` and then waits for the next NMI. */
const nesLoop = (work) => ({
  ": jmp :-": `inc skipPads / main: lda $4016 / ${work} / jsr wait / jmp main / wait: lda counter / waiting: inc $41 / cmp counter / beq waiting / rts`,
});
const GB_WORK = "ld bc, #3200 / 8$: dec bc / ld a, b / or c / jr nz, 8$";
const GAMES = [
  ["gb", "overruns its frame", true, { "inc (hl)": `&& / ${GB_WORK}` }],
  ["gb", "halts twice", false, { "inc (hl)": "&& / halt / nop" }],
  ["nes", "overruns its frame", true, nesLoop("ldy #30 / work: dex / bne work / dey / bne work")],
  ["nes", "waits twice", false, nesLoop("jsr wait")],
];

test.each(isFull ? GAMES : GAMES.slice(0, 2))(
  "verify of a %s game that %s gives slowdown %s",
  async (platform, _, slowdown, edits) => {
    await tab.load(call, "game", variantRom(platform, edits), { platform });
    await call("frame", { op: "step", frames: 20 });
    const verdict = expect.stringMatching(
      slowdown ? /has slowdown: 30 of 60 frames lag/ : /30 of 60 .* own pace/,
    );
    expect(await call("frame", { op: "verify" })).toMatchObject({
      frame: 20,
      lagFrames: 30,
      slowdown,
      verdict,
    });
  },
);
