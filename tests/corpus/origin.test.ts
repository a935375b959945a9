/** The oracle of `watch origin` on other people's games: change the byte that it names, play again, and look. */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { expect, test } from "vitest";
import { bytesAt, numbersIn } from "../origin/roms.ts";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useWorkspace();
const FRAMES = 300;
const TRIALS = 3;

test.for(GAMES)(
  "%s: the byte that is named sets the byte of video memory",
  { timeout: 600_000 },
  async ([file], { skip }) => {
    if (!corpusPath(file)) skip();
    const rom = new Uint8Array(readFileSync(corpusPath(file)));
    const play = async (session, bytes) => {
      const call = tab.session(session);
      await tab.load(call, basename(file), bytes);
      await call("frame", { op: "step", frames: FRAMES });
      return call;
    };
    const call = await play("agent", rom);
    const { regions } = await call("memory", { op: "regions" });
    const outcomes = [];
    for (const { name: region, size } of regions.filter(({ kind }) => kind === "video")) {
      const { origins, others = [] } = await call("watch", {
        op: "origin",
        region,
        length: Math.min(size, 0x10000),
      });
      expect
        .soft(
          others.filter(({ from }) => from === "unknown"),
          region,
        )
        .toEqual([]);
      for (const { bytes } of origins
        .filter(({ how }) => how === "copied" || how === "unpacked")
        .slice(0, TRIALS)) {
        const place = { region, offset: numbersIn(bytes.split(", ").at(-1)).at(-1), length: 1 };
        const [origin] = (await call("watch", { op: "origin", ...place })).origins;
        const offset = Number(origin.romOffset);
        const [before] = await bytesAt(call, place);
        const [after] = await bytesAt(await play("other", rom.with(offset, rom[offset] ^ 1)), place);
        outcomes.push({
          ...place,
          how: origin.how,
          isRight: origin.unchanged ? after === (before ^ 1) : after !== before,
        });
      }
    }
    console.log(`${file}: ${outcomes.filter(({ isRight }) => isRight).length} of ${outcomes.length}`);
    expect(outcomes.filter(({ isRight }) => !isRight)).toEqual([]);
  },
);
