/** A run is replayed only on its own game. */
import { createHash } from "node:crypto";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { replayLink, runFromLink } from "../../worker/engine/timeline/files/replay-link.ts";
import { sketchOf } from "../../worker/engine/timeline/rom-sketch.ts";
import { demoRom } from "../support/demo.ts";
import { probeRom } from "../support/roms.ts";
import { slowTest } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";

const tab = useWorkspace();
const call = tab.session("agent");
const demo = demoRom();
const rebuilt = demo.with(0x3000, 0x55);
const OTHER_ROM = expect.stringMatching(/recorded on another ROM \([\da-f]{8}\)/);

async function linkToDemo() {
  await tab.load(call, "Meadow (USA).nes", demo);
  await call("frame", { op: "step", frames: 5 });
  const { link } = await call("timeline", { op: "link" });
  const importOn = (rom, bytes, source) => {
    tab.disk.set(rom, bytes);
    return call("timeline", { op: "import", rom, ...source });
  };
  return { link, importOn };
}

test("a link refuses another game, whatever its name, and keeps a notice on another build", async () => {
  const { link, importOn } = await linkToDemo();
  await tab.wipe();
  const refusal = { status: 409, message: expect.stringMatching(/is another game/) };
  await expect(importOn("Meadow.nes", probeRom("nes"), { link })).rejects.toMatchObject(refusal);
  expect((await call("library")).games).toEqual([]);
  expect((await importOn("new.nes", rebuilt, { link })).notes).toEqual([OTHER_ROM]);
  await tab.reload();
  const answers = [
    await call("host"),
    await call("timeline"),
    await call("timeline", { op: "seek", frame: 2 }),
  ];
  expect(answers.map(({ notes }) => notes)).toEqual([[OTHER_ROM], [OTHER_ROM], [OTHER_ROM]]);
  expect((await importOn("sequel.nes", probeRom("nes"), { link, sameGame: true })).notes).toEqual([
    OTHER_ROM,
  ]);
});

slowTest("a link with no sketch goes by its ROM if the library has that, and else by its name", async () => {
  const { link: sketched, importOn } = await linkToDemo();
  const link = replayLink("https://romtab.test/", { ...runFromLink(sketched), sketch: undefined });
  await expect(importOn("Meadow.nes", probeRom("nes"), { link })).rejects.toThrow(/is another game/);
  expect((await importOn("new.nes", rebuilt, { link })).notes).toEqual([OTHER_ROM]);
  await tab.wipe();
  await expect(importOn("Meadow 2.nes", probeRom("nes"), { link })).rejects.toThrow(
    /seems to be another game/,
  );
  expect((await importOn("meadow_v1.1 [!].nes", rebuilt, { link })).notes).toEqual([OTHER_ROM]);
});

test("a movie goes by its checksum, which leaves out the header, and then by its name", async () => {
  await tab.playing();
  const digest = (hash, rom, encoding) => createHash(hash).update(rom.subarray(16)).digest(encoding);
  const fm2 = (name, rom) =>
    strToU8(
      `version 3\nromFilename ${name}\nromChecksum base64:${digest("md5", rom, "base64")}\n|0|........|........||\n`,
    );
  const bk2 = (name, rom) =>
    zipSync({
      "Header.txt": strToU8(
        `Platform NES\nGameName ${name}\nSHA1 ${digest("sha1", rom, "hex").toUpperCase()}`,
      ),
      "Input Log.txt": strToU8("LogKey:#P1 A|\n|.|\n"),
    });
  const play = async (movie) => {
    tab.disk.set("movie", movie);
    return (await call("timeline", { op: "import", path: "movie" })).notes.slice(1);
  };
  for (const movie of [fm2, bk2]) {
    await expect(play(movie("Meadow", demo))).rejects.toThrow(/another game/);
    expect(await play(movie("Any name", probeRom("nes")))).toEqual([]);
  }
  expect(await play(fm2("Probe (Rev A)", demo))).toEqual([OTHER_ROM]);
});

test("a sketch is the same in every version, as links hold it", () => {
  const rom = Uint8Array.from({ length: 200 }, (_, at) => at * at + at / 3);
  expect(Buffer.from(sketchOf(rom)).toString("hex")).toBe("d59d0fdde4144ea7e0ace3712592e1fd2f1407797781217b");
});
