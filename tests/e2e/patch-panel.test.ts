import { decode, encode } from "fast-png";
import { expect } from "vitest";
import { pack } from "../../worker/formats/compression/block.ts";
import { lz77 } from "../../worker/formats/compression/lz77.ts";
import { DEMO_ROM } from "../support/demo.ts";
import { button, entries, SLOW, seriousFindings, toast } from "../support/page.ts";
import { asFile, choose, downloaded } from "../support/page-files.ts";
import { probeRom } from "../support/roms.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const open = (page, name) => page.getByRole("tab", { name, exact: true }).click();
const isAt = (page, offset) =>
  page
    .locator(".rom-cursor")
    .getByText(new RegExp(`^${offset.slice(2)} `))
    .waitFor();

async function goTo(page, offset) {
  await page.getByLabel("Offset or address").fill(offset);
  await button(page, "Go").click();
  await isAt(page, offset);
}

async function writeText(page, text) {
  await page.getByLabel("What to write").fill(text);
  await button(page, "Write text").click();
}

slowTest("Undo and Redo name their edits, an agent's too, and free space opens in the editor", async () => {
  const { page, call } = await setUp();
  const title = async () => (await call("romPatch", { op: "read", offset: "0x0723", length: 5 })).text;
  await call("loadMedia", { path: DEMO_ROM });
  await call("frame", { op: "step", frames: 60 });
  await open(page, "Patch");
  expect(await button(page, "Undo").isDisabled()).toBe(true);
  await goTo(page, "0x0723");
  await writeText(page, "CHASE");
  await button(page, /^Undo the write at /).waitFor();
  await call("romPatch", { op: "write", offset: "0x0723", text: "WATCH" });
  await button(page, /^Undo the agent's write at /).click();
  await expect.poll(title, SLOW).toBe("CHASE");
  await button(page, /^Undo the write at /).click();
  await expect.poll(title, SLOW).toBe("CATCH");
  await button(page, /^Redo the write at /).click();
  await expect.poll(title, SLOW).toBe("CHASE");

  const {
    runs: [run],
    safeBytes,
  } = await call("romPatch", { op: "free" });
  await page.getByText("Free space").click();
  await page.getByText(`${safeBytes.toLocaleString("en")} bytes look safe`).waitFor();
  await button(page.getByRole("table", { name: `Bank ${run.bank}` }), run.offset.slice(2)).click();
  await isAt(page, run.offset);
  expect(await page.getByText("Packed blocks").count()).toBe(0);
  expect(await seriousFindings(page)).toEqual([]);
});

slowTest("a string that does not fit is moved, and its pointer follows", async () => {
  const { page, call } = await setUp();
  await call("loadMedia", { path: DEMO_ROM });
  await call("frame", { op: "step", frames: 60 });
  await open(page, "Patch");
  await goTo(page, "0x0723");
  await page.getByText("What points here").click();
  await entries(page, "Pointers")
    .getByText(/at show_title\+\d+, for 0721/)
    .waitFor();
  await writeText(page, "CATCH ALL OF THE STARS");
  await button(page, "Move it").waitFor();
  expect((await call("romPatch", { op: "info" })).changed).toBe(0);
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, "Move it").click();
  await toast(page, "Moved it to").waitFor();
  const [{ offset }] = (await call("romPatch", { op: "find", text: "CATCH ALL OF THE STARS" })).matches;
  await isAt(page, offset);
  await button(page, /^Undo the move of /).waitFor();
});

slowTest("a GBA's packed block opens as tiles, and a painted copy is packed in its place", async () => {
  const { page, call } = await setUp();
  const tiles = Uint8Array.from({ length: 512 }, (_, at) => (Math.floor(at / 37) % 16) * 0x11);
  const probe = probeRom("gba");
  const at = Math.ceil(probe.length / 0x1000) * 0x1000;
  const rom = new Uint8Array(at + 0x1000).fill(0xff);
  rom.set(probe);
  rom.set(pack(lz77, tiles), at);
  await call("loadMedia", { base64: Buffer.from(rom).toString("base64"), platform: "gba" });
  await open(page, "Patch");
  await page.getByText("Packed blocks").click();
  await page.getByRole("table", { name: "Packed blocks" }).getByRole("button").click();
  await page.getByText("This block of LZ77 unpacks to 512 bytes").waitFor();
  expect(await seriousFindings(page)).toEqual([]);

  const sheet = decode((await downloaded(page, () => button(page, "Save as PNG").click())).buffer);
  const blank = encode({ ...sheet, data: sheet.data.map(() => 0) });
  await choose(page, "Replace from a PNG", asFile("blank.png", blank));
  await toast(page, "Replaced the tiles.").waitFor();
  expect((await call("romPatch", { op: "read", offset: at, packed: true })).hex).toBe("00".repeat(512));
});

slowTest("the data that some frames read opens in the Patch panel", async () => {
  const { page, call } = await setUp();
  await call("loadMedia", { path: DEMO_ROM });
  await call("script", { code: 'step(30); press("start"); step(30);' });
  const { data, dataRanges } = await call("watch", { op: "coverage", from: 0, to: 20, data: true });
  await open(page, "Profile");
  await page.getByLabel("Last frame").fill("9000");
  await button(page, "List the data").click();
  await page.getByText(/^Give two frames in order/).waitFor();
  await page.getByLabel("Last frame").fill("20");
  await button(page, "List the data").click();
  await page.getByText(`in ${dataRanges} ranges.`).waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  for (const [row, { romOffset }] of data.slice(0, 2).entries()) {
    await entries(page, "Data that was read").nth(row).getByRole("button").first().click();
    await isAt(page, romOffset);
    await open(page, "Profile");
  }
});
