import { expect } from "vitest";
import { DEMO_ROM } from "../support/demo.ts";
import { button, SLOW, seriousFindings } from "../support/page.ts";
import { alphabetRom } from "../support/printing.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

const MARKUP = "<b>&amp;</b>";

slowTest("a person sees messages come as the game plays, and a click goes to one", async () => {
  const { page, call } = await setUp();
  const print = [...`${MARKUP}\n`]
    .map((character) => `lda #${character.charCodeAt(0)} / sta $4018`)
    .join(" / ");
  const rom = alphabetRom({ after: `lda counter / cmp #31 / bne :+ / ${print} / :` });
  await call("loadMedia", { base64: Buffer.from(rom).toString("base64"), name: "letters.nes" });
  await page.getByRole("tab", { name: "Messages" }).click();
  await page.getByText("Nothing has been printed").waitFor();

  const rows = page.getByRole("list", { name: "Messages" }).getByRole("button");
  await call("host", { op: "resume" });
  await expect.poll(() => rows.count(), SLOW).toBeGreaterThan(8);
  await call("host", { op: "pause" });
  const { messages } = await call("watch", { op: "messages", limit: 300 });
  const shown = () =>
    rows.evaluateAll((all) => all.map(({ children }) => [+children[0].textContent, children[1].textContent]));
  await expect.poll(shown, SLOW).toEqual(messages.map(({ frame, text }) => [frame, text]));

  await rows.filter({ hasText: MARKUP }).first().click();
  const { frame } = messages.find(({ text }) => text === MARKUP);
  await expect
    .poll(async () => (await call("watch", { op: "messages", last: 1 })).messages, SLOW)
    .toEqual([{ frame, text: MARKUP }]);
  expect((await call("cpu")).instructionIndex).toBeGreaterThan(0);
  await expect.poll(() => page.locator(".messages .future").count(), SLOW).toBe(messages.length - 3);
  expect(await seriousFindings(page)).toEqual([]);

  await page.getByLabel("Filter the messages").fill("&amp");
  await expect.poll(async () => (await shown()).every(([, text]) => text === MARKUP), SLOW).toBe(true);
});

slowTest("a person finds a write in the event view, by pointer and by keyboard", async () => {
  const { page, call } = await setUp();
  await call("loadMedia", { path: DEMO_ROM });
  await call("script", { code: 'step(30); press("start"); step(100);' });
  const { events, shape, shownFrame } = await call("watch", { op: "events", limit: 1000 });
  await page.getByRole("tab", { name: "Events" }).click();
  const plot = page.getByRole("application", { name: /The frame's events/ });
  const standing = async () => {
    const { frame, instructionIndex } = await call("cpu");
    return [frame, instructionIndex];
  };

  await plot.focus();
  await page.keyboard.press("Home");
  await page.getByText("Interrupt: NMI").waitFor();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect.poll(standing, SLOW).toEqual([shownFrame, events[1].instructionIndex]);

  const write = events.find(({ name }) => name === "PPUSCROLL");
  const { width, height } = await plot.boundingBox();
  const position = {
    x: ((write.dot + 0.5) * width) / shape.dots,
    y: ((write.scanline + 0.5) * height) / shape.scanlines,
  };
  await plot.hover({ position });
  await page.getByText(`Scanline ${write.scanline}, dot ${write.dot}`).waitFor();
  await plot.click({ position });
  await expect.poll(standing, SLOW).toEqual([shownFrame, write.instructionIndex]);
  expect(await seriousFindings(page)).toEqual([]);

  await page.getByLabel("Register").selectOption("PPUSCROLL");
  await page.getByRole("list", { name: "Legend" }).getByText("write 2", { exact: true }).waitFor();
  await button(page, "Earlier frame").click();
  await page.getByText(`Frame ${shownFrame - 1}`, { exact: true }).waitFor();
});
