/** The code/data log and coverage of ROMs whose every read is known. */
import { expect, test } from "vitest";
import { addressRunAt, Logged } from "../../worker/formats/code-log/code-log.ts";
import { platforms } from "../../worker/platforms/index.ts";
import { knownReads } from "../support/known-reads.ts";
import { logOf, offsetsWith } from "../support/logs.ts";
import { platformsOf } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();

test.each(
  platformsOf(
    platforms.map(({ id }) => id),
    "nes",
  ),
)("%s: the log has exactly what ran and what was read", { timeout: 120_000 }, async (id) => {
  const { rom, frames, labels, at, run, readers, maybe, ...expected } = await knownReads(id);
  const call = tab.session("agent");
  await tab.load(call, `reads.${platforms.find((one) => one.id === id).extensions[0]}`, rom, { platform: id });
  await call("frame", { op: "step", frames });
  const log = await logOf(call);
  const sure = (offsets) => offsets.filter((offset) => !maybe.includes(offset));
  expect.soft(offsetsWith(log, Logged.CODE)).toEqual(expected.code);
  expect.soft(sure(offsetsWith(log, Logged.DATA))).toEqual(sure(expected.read));
  expect.soft(sure(offsetsWith(log, Logged.DRAWN))).toEqual(expected.drawn);

  const own = (offsets) => offsets.filter((offset) => offset > at("start"));
  const named = (prefix) => [...new Set(Object.keys(labels).filter((name) => prefix.test(name)).map(at))].sort((a, b) => a - b);
  expect.soft(own(offsetsWith(log, Logged.OPCODE))).toEqual(own(run.map(({ offset }) => offset)));
  expect.soft(own(offsetsWith(log, Logged.ROUTINE))).toEqual(named(/^(routine|copied_code)/));
  expect.soft(own(offsetsWith(log, Logged.JUMPED_TO))).toEqual(named(/^(jumped|copied_wait)/));
  for (const way of ["vector", "return"].filter((way) => `from_${way}` in labels))
    expect.soft([...(log.arrivals.get(at(`from_${way}`)) ?? [])], way).toEqual([at(`jumped_by_${way}`)]);
  const modes = ({ thumb, shortA, shortIndex } = {}) =>
    (thumb || shortA ? Logged.THUMB_OR_SHORT_A : 0) | (shortIndex ? Logged.SHORT_INDEX : 0);
  if (id === "snes" || id === "gba")
    expect.soft(run.map(({ offset }) => log.flags[offset] & 0xc0)).toEqual(run.map(({ mode }) => modes(mode)));
  expect.soft(addressRunAt(log, at("jumped_loop"))).toBe(labels.jumped_loop);
  expect.soft(addressRunAt(log, at("copied_code"))).not.toBe(labels.copied_code);

  const { data } = await call("watch", { op: "coverage", from: 0, data: true, limit: 100 });
  for (const [name, via] of Object.entries(readers)) {
    const found = data.find(({ romOffset, length }) => at(name) >= +romOffset && at(name) < +romOffset + length);
    expect.soft(found?.by[0].via, name).toBe(via);
    if (via === "BIOS") expect.soft(found?.by[0].instruction).toMatch(/^s(wi|vc)/);
  }
});
