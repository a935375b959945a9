/** What watching, stepping and looking back cost. PLAY_MINUTES is how far back the write is. */
import { chosenPlatforms, medians, report, romFor, stage, timeOf, wholeFrames } from "../measure.ts";

const FRAMES_BACK = Math.round(Number(process.env.PLAY_MINUTES ?? 10) * 3600);
const FRAMES = 600;
const SETTLING_FRAMES = 300;

export async function run() {
  const { call } = await stage();
  /** Goes on where a call has stopped at its time budget. */
  const runTo = async (end, tool, argsFor) => {
    for (let { frame } = await call("timeline"); frame < end; )
      ({ frame } = await call(tool, argsFor(end - frame)));
  };
  const plain = (frames) => ({ op: "step", frames });
  const armed = (maxFrames) => ({ op: "continue", maxFrames });

  for (const { id } of chosenPlatforms()) {
    const { game } = await call("loadMedia", { path: romFor(id).path });
    await call("frame", plain(SETTLING_FRAMES));
    const firstMs = await timeOf(() => call("cpu"));
    const place = await quietByte(call);
    await call("breakpoint", { op: "add", on: "write", ...place, condition: "0" });

    const ms = await medians(5, {
      plain: () => wholeFrames(call, FRAMES),
      armed: () => call("breakpoint", armed(FRAMES)),
    });
    const frameMs = ms.plain / FRAMES;
    report(`${id}: speed with a watchpoint armed`, ms.plain / ms.armed, {
      least: 0.5,
      detail: `a frame takes ${frameMs.toFixed(2)} ms; the first debugger call took ${Math.round(firstMs)} ms`,
    });

    await call("cpu", { op: "step", count: 20 });
    const steps = await medians(15, {
      step: () => call("cpu", { op: "step" }),
      stepBack: () => call("cpu", { op: "stepBack" }),
      idle: () => call("breakpoint", { op: "list" }),
    });
    for (const op of ["step", "stepBack"])
      report(`${id}: ${op}`, steps[op] / frameMs, {
        most: 20,
        unit: " frames",
        detail: `${steps[op].toFixed(1)} ms, which is ${((steps[op] - steps.idle) / frameMs).toFixed(1)} frames more than a call that does nothing`,
      });

    // The search ends at this write, unless the game writes the byte later.
    const { frame: start } = await call("frame", plain(1));
    await call("memory", {
      op: "write",
      ...place,
      hex: (await call("memory", { op: "read", ...place, length: 1 })).hex,
    });
    await runTo(start + FRAMES_BACK, "frame", plain);
    let [lookMs, found, frame] = [0, undefined, start + FRAMES_BACK];
    for (;;) {
      lookMs += await timeOf(async () => {
        found = await call("watch", { op: "lastWrite", ...place });
      });
      if (!found.stopped || found.searchedTo === frame) break;
      ({ frame } = await call("timeline", { op: "seek", frame: found.searchedTo }));
    }
    const from = found.write?.frame ?? found.searchedTo;
    await call("timeline", { op: "seek", frame: from });
    const replayMs = await timeOf(() => runTo(start + FRAMES_BACK, "breakpoint", armed));
    report(`${id}: lastWrite against one instrumented replay`, lookMs / replayMs, {
      most: 1,
      detail: `${start + FRAMES_BACK - from} frames back, in ${Math.round(lookMs)} ms`,
    });
    await call("host", { op: "unload" });
    await call("library", { op: "remove", rom: game });
  }
}

/** A byte of the main RAM that the game has not written lately. */
async function quietByte(call) {
  const { name: region, size } = (await call("memory", { op: "regions" })).regions.find(
    ({ kind }) => kind === "ram",
  );
  for (let tried = 1; tried <= 64; tried++) {
    const place = { region, offset: Math.floor(((tried * 0.618) % 1) * size) };
    if (!(await call("watch", { op: "lastWrite", ...place, maxFrames: 100 })).write) return place;
  }
  throw new Error(`The game writes all of the bytes of "${region}" that were tried.`);
}
