import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/roms.ts";
import { useWorkspace } from "../support/workspace.ts";
import { corpusPath, GAMES } from "./files.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const PICTURES = join(ROOT, "dist/corpus");

// The pictures go to dist/corpus, to be looked at.
test.for(GAMES)(
  "the events of %s lie in the frame, in order, at their instructions",
  async ([file], { skip }) => {
    skip(!corpusPath(file));
    await tab.load(call, file, new Uint8Array(readFileSync(corpusPath(file))));
    await call("frame", { op: "step", frames: 400 });
    const { events, shape, shownFrame, images } = await call("watch", {
      op: "events",
      kind: "all",
      limit: 100_000,
    });
    mkdirSync(PICTURES, { recursive: true });
    writeFileSync(join(PICTURES, `events-${file.replace("/", "-")}.png`), images[0].bytes);
    expect(events.filter(({ scanline, dot }) => scanline >= shape.scanlines || dot >= shape.dots)).toEqual(
      [],
    );
    const cycles = events.map(({ cycle }) => cycle);
    expect(cycles).toEqual(cycles.toSorted((a, b) => a - b));
    const { pc, instructionIndex } = events.findLast(({ via, pc }) => !via && pc);
    await call("timeline", { op: "seek", frame: shownFrame, instruction: instructionIndex });
    expect((await call("cpu")).next.pc).toBe(pc);
  },
);
