import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { STARTER_PLATFORMS, scaffold } from "../../relay/local/building/scaffold.ts";
import { BUILDING, project } from "../support/projects.ts";
import { platformsOf, slowTest } from "../support/tier.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const read = (game, name) => readFileSync(game.at(name), "utf8");
const check = (game) => call("regression", { op: "check", path: game.at("game.playtest.json") });

/** Builds, and shows the tab what that wrote. */
async function build(game, request) {
  const report = await game.build(request);
  expect(report).toMatchObject({ ok: true, diagnostics: [], notes: [] });
  for (const path of [report.rom, ...report.symbols, game.at("game.playtest.json")])
    tab.disk.set(path, new Uint8Array(readFileSync(path)));
  return report;
}

async function starter(platform) {
  const game = project({}, "my game");
  return { ...game, files: (await scaffold(platform, game.folder, BUILDING)).files };
}

/** For PAD_A, PAD_B and PAD_START. The regression file tries the directions. */
const BUTTONS = { sms: ["1", "2", "pause"], gg: ["1", "2", "start"], pce: ["i", "ii", "run"] };

test.each(platformsOf(STARTER_PLATFORMS, "snes", "gb", "genesis"))(
  "the %s starter builds, plays and chimes",
  async (platform) => {
    const game = await starter(platform);
    for (const name of game.files) expect(read(game, name)).not.toMatch(/\{\{\w/);
    const { rom } = await build(game);
    expect(await check(game)).toMatchObject({ passed: true, failures: [] });

    const loaded = await call("loadMedia", { path: rom });
    expect(loaded.platform).toBe(platform);
    expect(loaded.notes.join()).not.toMatch(/would not start|shorter/);
    await call("frame", { op: "step", frames: 60 });
    const listen = (frames, buttons) => call("audio", { op: "record", frames, buttons, picture: false });
    expect(await listen(4, [])).toMatchObject({ silent: true });
    const heard = await listen(40, ["right"]);
    expect(heard.melody.map(({ note }) => note)).toEqual(["C6", "G6"]);
    expect(heard.messages).toMatchObject([{ text: "Took a gem. Score: 1" }]);

    const pad = ["gba", "genesis"].includes(platform) ? "pad" : "_pad";
    for (const [index, button] of (BUTTONS[platform] ?? ["a", "b", "start"]).entries()) {
      const seen = [];
      for (let frame = 0; frame < 3; frame++) {
        await call("input", { op: "sequence", steps: [{ buttons: [button], frames: 1 }] });
        seen.push(await peek(call, pad));
      }
      expect(seen).toContain(0x10 << index);
    }
  },
);

slowTest.each(STARTER_PLATFORMS)(
  "the %s starter prints any text and number, until it is told not to",
  async (platform) => {
    const game = await starter(platform);
    const numbers = [0, 7, -40, 1000, 2147483647];
    const prints = numbers.map((number) => `debug_number("n", ${number}L);`).join("");
    const main = read(game, "main.c");
    game.write({ "main.c": main.replace("screen_on();", `$& debug_print("50%A% of %d"); ${prints}`) });
    await call("loadMedia", { path: (await build(game)).rom });
    const { messages } = await call("frame", { op: "step", frames: 60 });
    expect(messages.map(({ text }) => text)).toEqual([
      "50%A% of %d",
      ...numbers.map((number) => `n ${number}`),
    ]);

    game.write({ "console.h": read(game, "console.h").replace("DEBUG_MESSAGES 1", "DEBUG_MESSAGES 0") });
    const { rom } = await build(game);
    expect(Buffer.from(tab.disk.get(rom)).includes("Took a gem")).toBe(false);
    expect(await check(game)).toMatchObject({ passed: true });
  },
);

test("a starter's regression file follows variables that move, and fails when the game breaks", async () => {
  const game = await starter("nes");
  const main = read(game, "main.c");
  game.write({
    "main.c": main.replace("int16_t hero_x", "char first[9] = {1};\n$&").replace("++score", "score += 0"),
  });
  await build(game);
  expect(await check(game)).toMatchObject({ failures: [{ kind: "wait", values: { gems: 0 } }] });

  tab.disk.delete(game.at("build/game.dbg"));
  await expect(check(game)).rejects.toThrow('Unknown symbol "hero_x"');
});

test("the 68000 multiplies and divides as C does", async () => {
  const sizes = [7, 0xffff, 0x10000, 0x12345, 0x7654321, 0x7fffffff];
  const numbers = [...sizes, ...sizes.map((size) => -size)];
  const game = await starter("genesis");
  game.write({
    "main.c": `int numbers[] = {${numbers}}, answers[${numbers.length ** 2}][5];
      void main(void) {
        for (int i = 0; i < ${numbers.length ** 2}; ++i) {
          int a = numbers[i / ${numbers.length}], b = numbers[i % ${numbers.length}], *to = answers[i];
          unsigned c = a, d = b;
          *to++ = c * d, *to++ = a / b, *to++ = a % b, *to++ = c / d, *to++ = c % d;
        }
      }`,
  });
  await call("loadMedia", { path: (await build(game)).rom });
  await call("frame", { op: "step", frames: 20 });
  const expected = numbers.flatMap((a) =>
    numbers.flatMap((b) => [Math.imul(a, b), a / b, a % b, (a >>> 0) / (b >>> 0), (a >>> 0) % (b >>> 0)]),
  );
  const { hex } = await call("memory", { op: "read", address: "answers", length: 4 * expected.length });
  expect(hex.match(/\w{8}/g).map((word) => Number.parseInt(word, 16))).toEqual(expected.map((n) => n >>> 0));
});

test.each(["main.c", "makefile", "GNUmakefile"])(
  "nothing is written where %s is in the way",
  async (name) => {
    const game = project({ [name]: "mine", "notes.txt": "" });
    await expect(scaffold("gb", game.folder, BUILDING)).rejects.toThrow(
      `already has ${name}. Nothing was written.`,
    );
    expect(readdirSync(game.folder).sort()).toEqual([name, "notes.txt"].sort());
    expect(read(game, name)).toBe("mine");
  },
);

test("a starter goes beside other files, but not through a link or into a file", async () => {
  const game = project({ "notes.txt": "mine" });
  await expect(scaffold("nes", game.at("notes.txt"), BUILDING)).rejects.toThrow("Cannot write the starter");
  await expect(scaffold("lynx", game.folder, BUILDING)).rejects.toThrow("These platforms have one: nes, gb");
  const { files } = await scaffold("nes", game.folder, BUILDING);
  expect(readdirSync(game.folder, { recursive: true }).sort()).toEqual(
    [...files, ".vscode", "notes.txt"].sort(),
  );

  const open = project({ ".vscode/launch.json": "mine" });
  expect((await scaffold("nes", open.folder, BUILDING)).files).not.toContain(".vscode/launch.json");
  expect(read(open, ".vscode/launch.json")).toBe("mine");

  const linked = project({ "notes.txt": "" });
  symlinkSync(linked.at("missing"), linked.at("art.h"));
  await expect(scaffold("nes", linked.folder, BUILDING)).rejects.toThrow("already has art.h");
});
