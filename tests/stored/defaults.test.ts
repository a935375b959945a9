/** What was stored before a default changed plays as it did. The first release made the files here, from the probes. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { platforms } from "../../worker/platforms/index.ts";
import { probeRom } from "../support/roms.ts";
import { isFull } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const folder = join(import.meta.dirname, "format-1-defaults");
const answers = JSON.parse(readFileSync(join(folder, "answers.json"), "utf8"));

test.each(isFull ? Object.keys(answers) : ["genesis"])(
  "%s files keep the controls that they were played with",
  async (id) => {
    const { steps, address, hex, link } = answers[id];
    const [call, rom] = [tab.session("agent"), `probe.${id}`];
    const ram = async () => (await call("memory", { op: "read", address, length: 32 })).hex;
    for (const name of readdirSync(folder))
      tab.disk.set(name, new Uint8Array(readFileSync(join(folder, name))));
    tab.disk.set(rom, probeRom(id));

    await call("loadMedia", { path: rom });
    await call("input", { op: "sequence", steps: [{ frames: 10 }, ...steps] });
    const today = await ram();
    expect(today).not.toBe(hex);
    await call("regression", {
      op: "capture",
      path: "new.json",
      expect: [`u8[${address + 16}]`],
      picture: false,
    });
    await call("timeline", { op: "export", path: "new.romtab-run" });

    await call("state", { op: "import", path: `${id}.romtab-state` });
    await call("input", { op: "sequence", steps });
    expect(await ram()).toBe(hex);

    for (const [source, expected] of [
      [{ path: `${id}.romtab-run` }, hex],
      [{ link }, hex],
      [{ path: "new.romtab-run" }, today],
    ]) {
      await call("timeline", { op: "import", ...source });
      expect(await ram()).toBe(expected);
    }
    for (const path of [`${id}.playtest.json`, "new.json"])
      expect(await call("regression", { op: "check", path })).toMatchObject({ passed: true, checks: 1 });
  },
);

test("what a file leaves unsaid never changes", async () => {
  const unsaid = JSON.parse(readFileSync(join(folder, "options.json"), "utf8"));
  for (const { id, coreOptions, quirks } of platforms.filter((platform) => platform.id in unsaid)) {
    const own = Object.entries((await quirks?.())?.quirks.options ?? {});
    expect(coreOptions, id).toEqual(unsaid[id].core);
    expect(Object.fromEntries(own.map(([name, [first]]) => [name, first])), id).toMatchObject(unsaid[id].own);
  }
});
