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
      const data = origins.filter(({ how }) => how === "copied" || how === "unpacked");
      for (const { bytes, how } of data.slice(0, TRIALS)) {
        const place = { region, offset: numbersIn(bytes.split(", ").at(-1)).at(-1), length: 1 };
        const [origin] = (await call("watch", { op: "origin", ...place })).origins;
        const offset = Number(origin.romOffset);
        const other = await play("other", rom.with(offset, rom[offset] ^ 1));
        const [[before], [after]] = [await bytesAt(call, place), await bytesAt(other, place)];
        // A byte of packed data may steer the unpacking too, and then it is the bytes around it that change.
        const start = Math.max(0, place.offset - 16);
        const around = { region, offset: start, length: Math.min(32, size - start) };
        const hasSteered =
          how === "unpacked" && `${await bytesAt(call, around)}` !== `${await bytesAt(other, around)}`;
        outcomes.push({
          ...place,
          isRight: hasSteered || (origin.unchanged ? after === (before ^ 1) : after !== before),
        });
      }
    }
    console.log(`${file}: ${outcomes.filter(({ isRight }) => isRight).length} of ${outcomes.length}`);
    expect(outcomes.filter(({ isRight }) => !isRight)).toEqual([]);
  },
);
