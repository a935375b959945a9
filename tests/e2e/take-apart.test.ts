/** Following data and finding variables in the Graphics, Memory and Debug panels. */
import { expect, test } from "vitest";
import { DEMO_ROM, demoLabels } from "../support/demo.ts";
import { alertSaying, button, entries, SLOW, seriousFindings } from "../support/page.ts";
import { PHONE, setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const open = (page, name) => page.getByRole("tab", { name, exact: true }).click();
const answerOn = (page) => page.getByRole("region", { name: "Where it came from" });
const isOpen = (page, name) => page.getByRole("tab", { name, exact: true, selected: true }).waitFor();

async function playing(context) {
  const site = await setUp(context);
  await site.call("loadMedia", { path: DEMO_ROM });
  await site.call("script", { code: 'step(30); press("start"); step(30);' });
  return site;
}

async function clickPixel(page, x, y) {
  const figure = page.getByRole("application", { name: /^Screen/ });
  const { width } = await figure.boundingBox();
  const zoom = width / (await figure.locator("canvas").evaluate((canvas) => canvas.width));
  await figure.click({ position: { x: (x + 0.5) * zoom, y: (y + 0.5) * zoom } });
}

test("a person clicks the ship, and opens the tiles that it came from", async () => {
  const { page, call } = await playing();
  const [{ inRom }] = (await call("graphics", { op: "grid", at: [124, 190] })).found;
  await open(page, "Graphics");
  await open(page, "Pixels");
  await page.getByText("Click a pixel").waitFor();
  await clickPixel(page, 124, 190);
  await answerOn(page).getByText("Sprite 2 is drawn there, with tile $06.").waitFor();
  await button(answerOn(page), "Open as tiles").click();
  await page.getByAltText("The tiles at the cursor").waitFor();
  await page.locator(".rom-cursor").getByText(inRom[0].slice(2)).waitFor();
});

slowTest.for([
  ["desk", {}],
  ["phone", PHONE],
])("on a %s, each kind of picture and a byte lead to their code and their bytes", async ([, context]) => {
  const { page, call } = await playing(context);
  const answer = answerOn(page);
  const askAt = async (view, figure, keys) => {
    await open(page, view);
    await page.getByRole("application", { name: figure }).focus();
    for (const key of [...keys, "Enter"]) await page.keyboard.press(key);
  };
  await open(page, "Graphics");
  await askAt("Sprites", /^Sprite table/, ["ArrowRight", "ArrowRight", "ArrowRight"]);
  await answer.getByText(/^Sprite 2, at frame/).waitFor();
  await answer.getByRole("heading", { name: "Sprite entry, in oam+$0008" }).waitFor();
  await answer.getByText("DMA, started by").first().waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  expect(await page.locator(".panels > .tab-panel").evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(
    0,
  );

  await askAt("Tiles", /^Tiles/, ["ArrowRight", "ArrowRight"]);
  await button(answer, "$4020–$402F").waitFor();
  await askAt("Backgrounds", /^Layer/, ["ArrowRight"]);
  await answer.getByRole("heading", { name: "Map entry, in nametables+$03C0" }).waitFor();

  await askAt("Palette", /^Colours/, ["ArrowRight", "Home", ...Array(4).fill("ArrowRight")]);
  const [{ romOffset, via }] = (await call("watch", { op: "origin", region: "palette", offset: 1 })).origins;
  await button(answer, via[0].symbol).click();
  await page
    .getByRole("table", { name: "Listing" })
    .locator('[aria-current="true"]')
    .getByText(via[0].instruction)
    .waitFor();
  await open(page, "Graphics");
  await button(answer, romOffset.replace("0x", "$")).first().click();
  await page.locator(".rom-cursor").getByText(romOffset.slice(2)).waitFor();

  await open(page, "Memory");
  await page.locator(".hex td button").nth(demoLabels().lives).click();
  await button(page, "Where did this come from?").click();
  await answer.getByText("lda #$03").waitFor();
  expect(await seriousFindings(page)).toEqual([]);
  await button(page, "Close the answer").click();
  await answer.waitFor({ state: "detached" });
});

slowTest("a long search for an origin can be cancelled, and leaves the game where it was", async () => {
  const { page, call } = await playing();
  const { frame } = await call("frame", { op: "step", frames: 6000 });
  await open(page, "Memory");
  await page.getByLabel("Region").selectOption("palette");
  await button(page, "Where did this come from?").click();
  await button(answerOn(page), "Cancel").click();
  await answerOn(page).getByText("Cancelled.").waitFor();
  expect((await call("host")).frame).toBe(frame);
  expect(await answerOn(page).getByRole("listitem").count()).toBe(0);
});

slowTest(
  "a person finds the lives from two numbers on the screen, names them and reads their code",
  async () => {
    const { page, call } = await playing();
    const note = async (value) => {
      await page.getByLabel("The screen shows").fill(value);
      await button(page, "Note it").click();
      await page.getByRole("table", { name: "What the screen showed" }).getByText(`${value} at`).waitFor();
    };
    await open(page, "Memory");
    await note("3");
    await button(page, "New search").click();
    await page.getByText(/^[\d,]{5,} places left/).waitFor();
    expect(await page.getByRole("table", { name: "Matches" }).getByRole("row").count()).toBe(20);
    await call("script", { code: "until(() => read(0x17) === 2, 9000); step(20);" });
    await open(page, "Timeline");
    await open(page, "Memory");
    await note("2");
    await button(page, "Find the variable").click();
    const best = entries(page, "Likeliest places").first();
    await best.getByText("dec lives").waitFor();
    expect(await seriousFindings(page)).toEqual([]);

    await page.getByLabel("A name for it").fill("ships");
    await button(best, "Name $0017").click();
    await expect
      .poll(() => call("memory", { op: "evaluate", expressions: ["ships"] }).catch(() => {}), SLOW)
      .toMatchObject({ values: [2] });
    await button(best, "Watch $0017").click();
    await page
      .getByRole("table", { name: "Watches" })
      .getByRole("cell", { name: "2", exact: true })
      .waitFor();
    await best.getByTitle("Show it in the Code panel").click();
    await page
      .getByRole("table", { name: "Listing" })
      .locator('[aria-current="true"]')
      .getByText(/^dec /)
      .waitFor();

    await call("timeline", { op: "seek", frame: 70 });
    await call("input", { op: "press", buttons: ["left"], frames: 5 });
    await open(page, "Memory");
    await button(page, "Find the variable").click();
    await alertSaying(page, /You have rewound and played on/).waitFor();
  },
);

slowTest(
  "the Debug panel shows comments, and its writer, listing and call stack lead to the Code panel",
  async () => {
    const { page, call } = await playing();
    const { write } = await call("watch", { op: "lastWrite", address: "lives" });
    await call("symbols", { op: "comment", address: write.pc, text: "Three to start with." });
    const chosen = page.getByRole("table", { name: "Listing" }).locator('[aria-current="true"]');
    await open(page, "Memory");
    await page.locator(".hex td button").nth(demoLabels().lives).click();
    await button(page, "Who wrote this?").click();
    const code = page.getByRole("table", { name: "Code" });
    await code.getByText("; Three to start with.").waitFor();
    expect(await seriousFindings(page)).toEqual([]);
    const { next, calls } = await call("cpu", { op: "callStack" });
    const links = [
      [button(page, "Show that code"), write.pc],
      [button(code, next.pc.slice(2)), next.pc],
      [entries(page, "Call stack").first().getByRole("button").first(), calls[0].routine.pc],
    ];
    for (const [link, pc] of links) {
      await link.click();
      await isOpen(page, "Code");
      await chosen.getByText(pc.slice(2), { exact: true }).waitFor();
      await open(page, "Debug");
    }
  },
);
