import { exec } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import manifest from "../../package.json";
import { cores } from "../../worker/cores/index.ts";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { colourAt } from "../support/probe.ts";
import { connectAgent, startRelay, USUAL_BROWSER } from "../support/relay.ts";
import { probePath, ROOT } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";

const npm = (args, cwd) => promisify(exec)(`npm ${args}`, { cwd });

slowTest(
  "the tarball, installed elsewhere, loads a ROM and answers a screenshot",
  async () => {
    const [copy, home] = [scratchFolder(), scratchFolder()];
    // Packing in the checkout would build it again, under the other tests.
    for (const name of ["dist", "docs", "README.md", "LICENSE", ".gitignore"])
      cpSync(join(ROOT, name), join(copy, name), { recursive: true });
    writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
    const [{ filename }] = JSON.parse((await npm("pack --json", copy)).stdout);
    writeFileSync(join(home, "package.json"), "{}");
    await npm(`install --prefer-offline --no-audit --no-fund "${join(copy, filename)}"`, home);

    const installed = join(home, "node_modules/romtab");
    const read = (...path) => readFileSync(join(installed, "dist", ...path), "utf8");
    for (const { name, source } of cores) expect(read("web/cores", `${name}.licence.txt`)).toContain(source);
    expect(read("web/licences.md")).toMatch(/## preact/);
    const scripts = readdirSync(join(installed, "dist/relay"), { recursive: true }).filter((name) =>
      name.endsWith(".js"),
    );
    const code = scripts.map((name) => read("relay", name)).join("\n");
    const unused = Object.keys(manifest.dependencies).filter(
      (name) => !new RegExp(`(from |import\\()"${name}["/]`).test(code),
    );
    expect(unused).toEqual([]);

    const command = join(installed, manifest.bin.romtab);
    const relay = await startRelay(["--headless", "--build", "--profile", scratchFolder()], {
      command,
      cwd: home,
      env: USUAL_BROWSER,
    });
    const { call } = await connectAgent(relay.url);
    await call("loadMedia", { path: probePath("nes") });
    const { images } = await call("frame", { op: "stepAndShot", frames: 20 });
    expect(colourAt(decodePng(images[0]), 70, 70)).toBe("green");
    await call("build", { op: "scaffold", platform: "nes", path: "game" });
    expect((await call("build", { op: "run", path: "game" })).platform).toBe("nes");
  },
  240_000,
);
