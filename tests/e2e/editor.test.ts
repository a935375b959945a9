import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { attachConfig, launchConfig } from "../../relay/local/editor/config.ts";
import { buildProgram, lineOf } from "../source/program.ts";
import { openEditor } from "../support/editor.ts";
import { project } from "../support/projects.ts";
import { connectAgent, startRelay } from "../support/relay.ts";
import { probePath, ROOT } from "../support/roms.ts";
import { platformsOf, slowTest } from "../support/tier.ts";

const line = (marker) => lineOf(marker).line;

/** Puts the test program on the disk, and launches it. */
async function launched(relay, platform, config = {}) {
  const built = await buildProgram(platform, platform === "gba" ? { flags: "-O0" } : {});
  const game = project(built.files);
  const editor = await openEditor(["--port", relay.port]);
  await editor.open("launch", {
    cwd: game.folder,
    program: built.rom.slice(built.folder.length + 1),
    ...config,
  });
  return { editor, game, main: game.at("main.c") };
}

describe("an editor", () => {
  let relay;
  beforeAll(async () => {
    relay = await startRelay(["--headless", "--build"]);
  });

  test.each(platformsOf(["gba", "nes", "gb"], "gba"))(
    "stops, steps both ways and shows variables on %s",
    async (platform) => {
      const { editor, main } = await launched(relay, platform);
      const [moved, nowhere] = await editor.breakAt(main, { line: line("move-store") }, { line: 9999 });
      expect(moved).toMatchObject({ verified: true, line: line("move-store"), source: { path: main } });
      expect(nowhere).toMatchObject({
        verified: false,
        message: expect.stringContaining("no code at line 9999"),
      });

      const stop = await editor.stopAfter("configurationDone");
      expect(stop).toMatchObject({
        reason: "breakpoint",
        hitBreakpointIds: [moved.id],
        source: { path: main },
      });
      expect(stop.stackFrames.slice(0, 3).map(({ name, line }) => [name, line])).toEqual([
        ["move", line("move-store")],
        ["play", line("call-move")],
        ["main", line("call-play")],
      ]);
      const { before } = await editor.children(await editor.scope("Locals"));
      expect((await editor.children(before)).y).toMatchObject({ value: "-20", evaluateName: "before.y" });
      const { coins } = await editor.children(await editor.scope("Globals"));
      expect(coins.indexedVariables).toBe(3);
      expect((await editor.children((await editor.children(coins))["[2]"])).x.value).toBe("30");
      await expect(editor.valueOf("before.x", 2)).rejects.toThrow("before");

      const set = await editor.send("setVariable", { ...before, name: "x", value: "500" });
      expect(set.value).toBe("500");
      expect((await editor.stopAfter("next")).line).toBe(line("move-store") + 1);
      expect(await editor.valueOf("hero.at.x")).toBe("497");
      expect((await editor.stopAfter("stepBack")).line).toBe(line("move-store"));
      expect(await editor.valueOf("hero.at.x")).toBe("300");
      expect((await editor.stopAfter("stepOut")).name).toBe("play");
      await editor.send("disconnect");
      await editor.exited;
    },
  );

  slowTest("has breakpoints of each kind, and goes back to them", async () => {
    const { editor, main } = await launched(relay, "gba", { stopOnEntry: true });
    expect((await editor.stopAfter("configurationDone")).reason).toBe("entry");
    await editor.send("setFunctionBreakpoints", {
      breakpoints: [{ name: "factorial", condition: "n == 2" }],
    });
    const deep = await editor.stopAfter("continue");
    expect(deep).toMatchObject({ reason: "function breakpoint", line: line("factorial-test") });
    expect(await Promise.all([1, 2, 3, 4].map((frame) => editor.valueOf("n", frame)))).toEqual([
      "2",
      "3",
      "4",
      "5",
    ]);
    await editor.send("setFunctionBreakpoints", { breakpoints: [] });

    const { dataId } = await editor.send("dataBreakpointInfo", { name: "coins[1].x", frameId: 1 });
    await editor.send("setDataBreakpoints", { breakpoints: [{ dataId, accessType: "write" }] });
    expect(await editor.stopAfter("reverseContinue")).toMatchObject({
      reason: "data breakpoint",
      name: "set_up",
    });
    expect(await editor.valueOf("i")).toMatch(/^1\b/);
    await editor.send("setDataBreakpoints", { breakpoints: [] });

    const { instructionPointerReference: instructionReference } = deep;
    await editor.send("setInstructionBreakpoints", { breakpoints: [{ instructionReference }] });
    await editor.breakAt(main, { line: line("loop-body"), logMessage: "coin {i}" });
    expect(await editor.stopAfter("continue")).toMatchObject({
      reason: "instruction breakpoint",
      name: "factorial",
    });
    expect(editor.output).toContain("coin 2");
  });

  slowTest("steps by instructions where there are no lines, and prints a failed build's errors", async () => {
    const editor = await openEditor(["--port", relay.port]);
    const broken = project({
      "main.c": "int a = b;\nint c = d;\n",
      Makefile: "game.gb:\n\tsdcc -msm83 -c main.c\n",
    });
    await expect(editor.send("launch", { build: broken.folder })).rejects.toThrow("The build failed");
    expect(editor.output).toMatch(/main\.c:1: .*main\.c:2: /s);
    await editor.open("launch", { program: probePath("gb"), stopOnEntry: true });
    const first = await editor.stopAfter("configurationDone");
    expect((await editor.stopAfter("next")).instructionPointerReference).not.toBe(
      first.instructionPointerReference,
    );
    expect((await editor.stopAfter("stepBack")).instructionPointerReference).toBe(
      first.instructionPointerReference,
    );
  });

  slowTest("reads and writes memory and registers, and disassembles around an address", async () => {
    const { editor, main, game } = await launched(relay, "nes");
    await editor.breakAt(main, { line: line("call-mix") });
    const { instructionPointerReference: pc } = await editor.stopAfter("configurationDone");
    const { memoryReference } = await editor.send("evaluate", { expression: "coins" });
    await editor.send("writeMemory", { memoryReference, offset: 4, data: "KgA=" });
    expect((await editor.send("readMemory", { memoryReference, count: 6 })).data).toBe("CgD//yoA");
    const edge = await editor.send("readMemory", { memoryReference: "0xFFFC", count: 16 });
    expect([atob(edge.data).length, edge.unreadableBytes]).toEqual([4, 12]);

    const request = { memoryReference: pc, instructionOffset: -50, instructionCount: 100 };
    const { instructions } = await editor.send("disassemble", request);
    expect(instructions).toHaveLength(100);
    expect(instructions[50]).toMatchObject({ address: pc, line: line("call-mix") });
    const pcAfter = async (request) =>
      (await editor.stopAfter(request, { granularity: "instruction" })).instructionPointerReference;
    expect(await pcAfter("stepIn")).not.toBe(pc);
    expect(await pcAfter("stepBack")).toBe(pc);
    expect(await pcAfter("next")).toBe(instructions[51].address);
    const { line: earlier, instruction } = instructions
      .slice(0, 50)
      .findLast((each) => each.instruction.includes("_factorial"));
    expect([earlier, instruction]).toEqual([line("call-factorial"), "jsr _factorial"]);

    const registers = await editor.scope("Registers");
    await editor.send("setVariable", { ...registers, name: "x", value: "0x2A" });
    expect(Number((await editor.children(registers)).x.value)).toBe(42);

    rmSync(game.at("list.c"));
    const [{ source }] = (
      await editor.send("setFunctionBreakpoints", { breakpoints: [{ name: "sum_list" }] })
    ).breakpoints;
    expect(
      (await editor.send("source", { source, sourceReference: source.sourceReference })).content,
    ).toContain("@sum-add");
  });

  slowTest(
    "shares a machine with an agent, follows a new build, and leaves the agent's breakpoints",
    async () => {
      const game = project({});
      const { call } = await connectAgent(relay.url);
      await call("build", { op: "scaffold", platform: "gb", path: game.folder });
      const { machine } = await call("build", { op: "run", path: game.folder, frames: 120 });
      const agents = await call("breakpoint", {
        op: "add",
        on: "write",
        address: "seed",
        condition: "value == 0",
      });
      const source = readFileSync(game.at("main.c"), "utf8");
      const scoring = source.split("\n").findIndex((text) => text.includes("++score")) + 1;

      const editor = await openEditor(["--port", relay.port]);
      await expect(editor.open("attach", { machine: "nowhere" })).rejects.toThrow("nowhere");
      await editor.open("attach", { machine, cwd: game.folder });
      await editor.breakAt(game.at("main.c"), { line: scoring });
      expect((await editor.stopAfter("configurationDone")).reason).toBe("pause");
      await editor.send("evaluate", {
        context: "repl",
        expression: 'input {"op": "set", "buttons": ["right"]}',
      });
      const running = editor.event("continued");
      const stop = await editor.stopAfter(() => call("host", { op: "resume" }));
      await running;
      expect(stop).toMatchObject({ reason: "breakpoint", name: "collect_gem", line: scoring });
      expect((await editor.stopAfter(() => call("cpu", { op: "stepLine" }))).line).toBe(scoring + 1);

      // An editor moves its breakpoints when the file is saved, which is before the build has ended.
      game.write({ "main.c": `\n\n${source.replace("SPEED 2", "SPEED 1")}` });
      await editor.breakAt(game.at("main.c"), { line: scoring + 2 });
      await Promise.all([
        editor.event("breakpoint"),
        editor.stopAfter(() => call("build", { op: "reload" })),
      ]);
      expect((await editor.stopAfter("continue")).line).toBe(scoring + 2);
      expect(await editor.valueOf("score")).toMatch(/^0\b/);

      // A file that someone else edits leaves the editor's lines behind.
      game.write({ "main.c": `\n\n\n\n\n${source.replace("SPEED 2", "SPEED 4")}` });
      const [changed] = await Promise.all([
        editor.event("breakpoint"),
        editor.stopAfter(() => call("build", { op: "reload" })),
      ]);
      expect(changed.breakpoint).toMatchObject({ verified: true, line: scoring + 5 });
      // A new comment changes the lines and not the ROM.
      game.write({ "main.c": `/* New. */\n${readFileSync(game.at("main.c"), "utf8")}` });
      await editor.breakAt(game.at("main.c"), { line: scoring + 6 });
      await call("build", { op: "reload" });
      expect((await editor.stopAfter("reverseContinue")).line).toBe(scoring + 6);
      expect((await editor.send("evaluate", { context: "repl", expression: "score = 7" })).result).toBe("7");

      await editor.send("disconnect");
      expect((await call("breakpoint", { op: "list" })).breakpoints.map(({ id }) => id)).toEqual([agents.id]);
    },
  );
});

slowTest("the starter's launch.json builds and plays it, on a relay of the adapter's own", async () => {
  const game = project((await buildProgram("gb", { starter: true })).files);
  const text = readFileSync(game.at(".vscode/launch.json"), "utf8").replace(
    /\$\{workspaceFolder\}/g,
    game.folder,
  );
  const editor = await openEditor(["--port", "0", "--headless"]);
  await expect(editor.send("launch", { program: game.at("missing.gb") })).rejects.toThrow("missing.gb");
  await editor.open("launch", JSON.parse(text).configurations[0]);
  await editor.send("configurationDone");
  expect((await editor.stopAfter("pause")).reason).toBe("pause");
});

test("the VS Code manifest describes the adapter's fields, and offers the starter's configurations", () => {
  const read = (path) => JSON.parse(readFileSync(join(ROOT, "dist", path), "utf8"));
  const [{ configurationAttributes, initialConfigurations }] =
    read("vscode/package.json").contributes.debuggers;
  expect(Object.keys(configurationAttributes.launch.properties)).toEqual(Object.keys(launchConfig.shape));
  expect(Object.keys(configurationAttributes.attach.properties)).toEqual(Object.keys(attachConfig.shape));
  expect(initialConfigurations).toEqual(read("starters/shared/.vscode/launch.json").configurations);
});
