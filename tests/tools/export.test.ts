import { execSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { expect, test } from "vitest";
import { STARTER_PLATFORMS, scaffold } from "../../relay/local/building/scaffold.ts";
import { sha1Hex } from "../../worker/base/hash.ts";
import { Random } from "../../worker/features/explorer/random.ts";
import { platformById, platforms } from "../../worker/platforms/index.ts";
import { built, play } from "../export/rebuild.ts";
import { writeFiles } from "../export/synthetic.ts";
import { buildingAgent } from "../support/building.ts";
import { BUILDING, project } from "../support/projects.ts";
import { probeRom } from "../support/roms.ts";
import { scratchFolder } from "../support/scratch.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const IDS = platforms.map(({ id }) => id);

async function playing(platform, rom = probeRom(platform), frames = 10) {
  const folder = scratchFolder();
  const call = tab.session("agent", { folder });
  writeFileSync(join(folder, "probe"), rom);
  const { sha1 } = await call("loadMedia", { path: "probe", platform });
  await call("frame", { op: "step", frames });
  const at = (name) => join(folder, "my source", name);
  const exportTo = (more) => call("disasm", { op: "export", path: "my source", ...more });
  return { call, sha1, at, exportTo, text: (name) => readFileSync(at(name), "utf8") };
}

slowTest.each(IDS)("the %s probe builds the same", async (platform) => {
  const { sha1, exportTo } = await playing(platform, undefined, platform === "c64" ? 300 : 60);
  const exported = await exportTo();
  expect([built(exported), exported.sha1]).toEqual([sha1, sha1]);
  expect(exported.bytes.code - exported.bytes.notRun).toBeGreaterThan(20);
});

test("the source and Ghidra's file have the game's names and comments, and a zip has the same", async () => {
  const { call, sha1, exportTo, text } = await playing("nes");
  const { pc } = (await call("cpu")).registers;
  await call("symbols", { op: "define", name: "waiting", address: pc });
  await call("symbols", { op: "comment", address: pc, text: "Up to <here>\n& back." });
  await call("symbols", { op: "define", name: "first", address: 0, type: "u16" });
  const exported = await exportTo();
  expect(built(exported)).toBe(sha1);
  const source = text("src/bank_00.s") + text("src/bank_01.s");
  expect(source).toMatch(/\t; Up to <here>\n\t; & back\.\nwaiting:\n/);
  expect(source).toMatch(/\tsta PPUCTRL +; [0-9A-F]{4}\n/);
  expect(source).toMatch(/\t\.word reset +; FFFC {2}reset vector\n/);
  expect(text("variables.inc")).toContain("first = $00\n");
  const [address, xml] = [pc.slice(2), readFileSync(exported.ghidra, "utf8")];
  expect(xml).toContain(`<SYMBOL ADDRESS="${address}" NAME="waiting"`);
  expect(xml).toContain(`<COMMENT ADDRESS="${address}" TYPE="pre">Up to &#60;here&#62;\n&#38; back.<`);
  const [, reset] = /<SYMBOL ADDRESS="(\w{4})" NAME="reset"/.exec(xml);
  expect(xml).toContain(`<PROGRAM_ENTRY_POINT ADDRESS="${reset}"/>`);

  const { base64, command, output } = await call("disasm", { op: "export" });
  const cwd = writeFiles(Object.entries(unzipSync(Buffer.from(base64, "base64"))));
  execSync(command, { cwd });
  expect(sha1Hex(readFileSync(join(cwd, output)))).toBe(sha1);
});

test("nothing is written to a project that someone has edited", async () => {
  const { call, at, exportTo, text } = await playing("nes");
  await exportTo();
  await call("symbols", { op: "define", name: "score", address: 0x20 });
  await exportTo();
  expect(text("variables.inc")).toContain("score");
  writeFileSync(at("src/bank_00.s"), "; Mine.\n");
  rmSync(at("hardware.inc"));
  await expect(exportTo()).rejects.toThrow(
    /bank_00\.s.*has changed since romtab wrote it, so nothing was written/,
  );
  expect([text("src/bank_00.s"), existsSync(at("hardware.inc"))]).toEqual(["; Mine.\n", false]);
  const exported = await exportTo({ overwrite: true });
  expect(built(exported)).toBe(exported.sha1);
});

slowTest("the source is that of the clean working copy, and says so", async () => {
  const { call, exportTo, text } = await playing(
    "snes",
    Buffer.concat([Buffer.alloc(512), probeRom("snes")]),
  );
  await call("romPatch", { op: "write", offset: 0x7000, text: "A NEW LINE OF TEXT", length: 18 });
  const exported = await exportTo();
  expect(built(exported)).toBe((await call("romPatch", { op: "export" })).sha1);
  expect(text("src/bank_00.s")).toContain('.byte "A NEW LINE OF TEXT"');
  expect(exported.notes.join(" ")).toMatch(
    /file that was loaded differs.*edits of the working copy.*Set the checksum/,
  );
  expect(text("README.md")).toContain(exported.notes[0]);
});

slowTest.each(STARTER_PLATFORMS)(
  "the %s starter builds the same, and build runs it after an edit",
  async (platform) => {
    const game = project({}, "meadow");
    await scaffold(platform, game.folder, BUILDING);
    const { call } = buildingAgent(tab, game.folder);
    const { sha1 } = await call("build", { op: "run", path: "." });
    await play(call, platformById(platform), 90);
    const path = join(scratchFolder(), "source");
    const exported = await call("disasm", { op: "export", path });
    expect(built(exported)).toBe(sha1);

    const file = execSync(`grep -rlE '^_?main:' src`, { cwd: path, encoding: "utf8" }).trim();
    const source = readFileSync(join(path, file), "utf8");
    // Only the global labels of SDCC's assemblers reach the symbol file.
    const added = exported.assembler.startsWith("sdas")
      ? "added::\n\t.db 1, 2, 3, 4\n"
      : "added:\n\t.byte 1, 2, 3, 4\n";
    const edited = source.replace(/^.* bytes of padding$/m, `${added}$&`);
    writeFileSync(join(path, file), edited === source ? source + added : edited);
    const rebuilt = await call("build", { op: "run", path, frames: 90 });
    expect(rebuilt.verdict).toBe("The game draws, moves and reads input.");
    expect((await call("memory", { op: "read", address: "added", length: 4 })).hex).toBe("01020304");
  },
  120_000,
);

slowTest(
  "a GBA ROM of 32 MB makes few files, and builds the same",
  async () => {
    const random = new Random(1);
    const rom = new Uint8Array(Uint32Array.from({ length: 2 ** 23 }, () => random.next() * 2 ** 32).buffer);
    rom.set(probeRom("gba"));
    const { sha1, exportTo } = await playing("gba", rom);
    const exported = await exportTo();
    expect(exported.files).toBeLessThan(300);
    expect(built(exported)).toBe(sha1);
  },
  300_000,
);
