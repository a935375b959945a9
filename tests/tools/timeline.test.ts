import { strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { decodePng } from "../../worker/formats/pictures/read-png.ts";
import { readHex, step } from "../support/calls.ts";
import { probeRom } from "../support/roms.ts";
import { peek, useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const [COUNTER, PAD, PAD_2] = [0x10, 0x18, 0x19];
const ram = () => readHex(call, 0, 64);

test("acting in the past starts a branch, and the old one can be reached again", async () => {
  await tab.playing();
  const at20 = await peek(call, COUNTER);
  await step(call, 180);
  await call("timeline", { op: "mark", name: "end", note: "The first try" });
  expect(await call("timeline", { op: "seek", frame: 20 })).toMatchObject({ frame: 20, endFrame: 200 });
  expect(await peek(call, COUNTER)).toBe(at20);
  await call("input", { op: "press", buttons: ["a"], frames: 9 });
  await tab.reload();
  expect((await call("timeline", { op: "branches" })).branches).toEqual([
    { branch: 0, parent: null, fromFrame: 0, endFrame: 200 },
    { branch: 1, parent: 0, fromFrame: 20, endFrame: 30 },
  ]);
  await expect(call("timeline", { op: "seek", frame: 31 })).rejects.toThrow(/ends at frame 30/);
  await expect(call("timeline", { op: "seek", mark: "edn" })).rejects.toThrow(/"end"/);
  expect(await call("timeline", { op: "seek", mark: "end" })).toMatchObject({
    frame: 200,
    branch: 0,
    note: "The first try",
  });
  expect(await peek(call, COUNTER)).toBe((at20 + 180) % 256);
});

test("charts and clips replay a span and leave the machine alone", async () => {
  await tab.playing();
  await call("symbols", { op: "define", name: "pad", address: PAD, type: "u8" });
  await call("input", {
    op: "sequence",
    steps: [{ frames: 10 }, { buttons: ["start"], frames: 5 }, { frames: 25 }],
  });
  const before = await ram();
  const chart = await call("timeline", { op: "chart", expressions: ["pad", "frame * 2"], from: 20 });
  expect(chart.series[0]).toMatchObject({
    min: 0,
    max: 0x10,
    changes: [
      [31, 0x10],
      [36, 0],
    ],
  });
  expect(chart.series[1]).toMatchObject({ first: 40, last: 120, changeCount: 40 });
  const sheet = await call("timeline", { op: "clip", from: 20, count: 4 });
  expect(decodePng(sheet.images[0].bytes).width).toBe(2 * 256 + 12);
  await call("timeline", { op: "clip", from: 30, path: "a.GIF", scale: 1 });
  expect([...tab.disk.get("a.GIF").subarray(0, 10)]).toEqual([...strToU8("GIF89a"), 0, 1, 240, 0]);
  await expect(call("timeline", { op: "chart", expressions: ["u8[0x4016]"] })).rejects.toThrow(
    /cannot be reached/,
  );
  expect([await ram(), await call("timeline")]).toMatchObject([before, { frame: 60, branches: 1 }]);
});

describe("a run travels", () => {
  async function played() {
    await tab.playing();
    await call("state", { op: "save", name: "early" });
    await call("input", { op: "press", buttons: ["b"], frames: 30 });
    await call("timeline", { op: "seek", frame: 40 });
    await call("host", { op: "reset" });
    await call("memory", { op: "write", address: 0x30, hex: "beef" });
    await step(call, 7);
    await call("timeline", { op: "mark", note: "It breaks here" });
  }

  test("as a file with no ROM, with its branches, states and marks", async () => {
    await played();
    await call("state", { op: "load", name: "early" });
    await step(call, 3);
    const before = await ram();
    await call("timeline", { op: "export", path: "run" });
    await call("timeline", { op: "export", path: "bundle", includeRom: true });
    expect(Object.keys(unzipSync(tab.disk.get("run")))).toEqual(["run.json", "picture.png"]);
    await tab.wipe();
    await expect(call("timeline", { op: "import", path: "run" })).rejects.toThrow(
      /needs "probe" \(nes, SHA-1 [\da-f]{40}/,
    );
    expect(await call("timeline", { op: "import", path: "bundle" })).toMatchObject({
      frame: 50,
      branch: 1,
      marks: [{ frame: 47, note: "It breaks here" }],
      notes: [],
    });
    await tab.reload();
    expect(await ram()).toBe(before);
    expect((await call("timeline", { op: "seek", branch: 0 })).frame).toBe(51);
  });

  test("as a link, to a newer build", async () => {
    await played();
    const before = await ram();
    const { link } = await call("timeline", { op: "link" });
    expect(link).toMatch(/^https:\/\/romtab\.test\/#run=[\w-]{100,700}$/);
    await tab.wipe();
    tab.disk.set("new.nes", probeRom("nes").with(0x3000, 0x55));
    const { notes, frame } = await call("timeline", {
      op: "import",
      link: link.replace(/.{70}/g, "$&\r\n"),
      rom: "new.nes",
    });
    expect([frame, await ram(), notes]).toEqual([47, before, [expect.stringMatching(/another ROM/)]]);
    await expect(call("timeline", { op: "import", link: link.slice(0, -20) })).rejects.toThrow(/cut off/);
  });

  test("as a file when it is too long for a link", async () => {
    await played();
    await call("script", {
      code: "for (let i = 0; i < 3000; i++) write(0x300 + (i % 999), [i * i % 251, i * i * i % 241])",
    });
    expect(await call("timeline", { op: "link", path: "long" })).toMatchObject({ link: null, path: "long" });
  });

  test.each([
    [(run) => ({ ...run, format: 99 }), /newer romtab/],
    [(run) => ({ ...run, position: { ...run.position, index: 99 } }), /damaged/],
    [(run) => ({ ...run, branches: run.branches.map((branch) => ({ ...branch, parent: 1 })) }), /damaged/],
    [(run) => JSON.parse(JSON.stringify(run).replace('"ram"', '"rum"')), /region/],
  ])("but a damaged one is refused, and the machine stays", async (damage, error) => {
    await played();
    await call("timeline", { op: "export", path: "run" });
    const run = JSON.parse(Buffer.from(unzipSync(tab.disk.get("run"))["run.json"]));
    tab.disk.set("bad", zipSync({ "run.json": strToU8(JSON.stringify(damage(run))) }));
    await expect(call("timeline", { op: "import", path: "bad" })).rejects.toThrow(error);
    expect((await call("host")).frame).toBe(47);
  });
});

describe("other emulators' movies", () => {
  const fm2 = (header = "") =>
    `version 3\nromFilename probe\nport0 1\nport1 1\nport2 0\n${header}${"|0|........|........||\n".repeat(30)}|0|R   T   |.......A||\n`;
  const bk2 = (header, key, row) =>
    zipSync({
      "Header.txt": strToU8(header),
      "Input Log.txt": strToU8(
        `[Input]\r\nLogKey:${key}\r\n${`${row.replace(/\w/g, ".")}\r\n`.repeat(30)}${row}\r\n[/Input]\r\n`,
      ),
    });
  const NES_KEY = "#Reset|Power|#P1 Up|P1 Down|P1 Left|P1 Right|P1 Start|P1 Select|P1 B|P1 A|#P2 B|P2 A|";
  const binary = Buffer.concat([
    strToU8("version 3\nbinary 1\nport0 1\nport1 1\n|"),
    new Uint8Array(90),
    Uint8Array.of(0, 0x88, 0x01),
  ]);

  test.each([
    ["fm2", strToU8(fm2())],
    ["fm2 from Notepad", strToU8(`\ufeff${fm2("\n").replaceAll("\n", "\r\n")}\r\n`)],
    ["binary fm2", new Uint8Array(binary)],
    ["zipped fm2", zipSync({ "tas.FM2": strToU8(fm2()) })],
    ["bk2", bk2("Platform NES\r\nGameName probe", NES_KEY, "|..|...RS...|.A|")],
  ])("%s plays its buttons", async (_, file) => {
    await tab.playing();
    tab.disk.set("movie", file);
    expect(await call("timeline", { op: "import", path: "movie" })).toMatchObject({
      frame: 31,
      notes: [expect.stringMatching(/drift/)],
    });
    expect([await peek(call, PAD), await peek(call, PAD_2)]).toEqual([0x11, 0x80]);
  });

  test("BizHawk's names become the console's own", async () => {
    await tab.playing("agent", "sms");
    tab.disk.set("movie", bk2("Platform SMS", "#Reset|Pause|#P1 B1|P1 B2|P1 Turbo|", "|.p|.2t|"));
    expect((await call("timeline", { op: "import", path: "movie" })).notes[1]).toMatch(/P1 Turbo/);
    expect((await call("host")).held[0]).toEqual(["2", "pause"]);
  });

  test.each([
    [strToU8(fm2("savestate base64:AAAA\n")), /start at power-on/],
    [bk2("Platform NES\nStartsFromSavestate True", NES_KEY, "|..|........|..|"), /start at power-on/],
    [bk2("Platform N64", NES_KEY, "|..|"), /N64/],
    [bk2("Platform GB", "#A|", "|A|"), /gb/],
    [strToU8(`${fm2()}|0|RL|`), /Line 37/],
    [strToU8("<html>"), /not a romtab run/],
  ])("one that cannot play says why", async (file, error) => {
    tab.disk.set("movie", file);
    await tab.playing();
    await expect(call("timeline", { op: "import", path: "movie" })).rejects.toThrow(error);
  });
});
