import { expect } from "vitest";
import { decodeWav } from "../../worker/formats/sound/wav.ts";
import { button, pause, seriousFindings } from "../support/page.ts";
import { downloaded, playRom } from "../support/page-files.ts";
import { setUp } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";
import { toneRom } from "../support/variants.ts";

slowTest("the Sound panel shows each channel, and records a WAV", async () => {
  const { page, call } = await setUp();
  await playRom(page, "tone.nes", toneRom("nes"), 20);
  const start = await pause(page);
  await page.getByRole("tab", { name: "Sound" }).click();
  await page.getByRole("row", { name: /pulse1 A4, 440.4 Hz/ }).waitFor();
  await page.getByText("Bit 1 of $4015 is clear.").waitFor();

  await page.getByLabel("Length").selectOption("60");
  await button(page, "Record").click();
  await page.getByText(`${start} to ${start + 60}, 0 silent`).waitFor();
  await page.getByAltText(/waveform and spectrogram/).waitFor();
  await page.waitForFunction(() => document.querySelector(".recording audio").duration > 0.9);
  const { samples, channels, sampleRate } = decodeWav(
    (await downloaded(page, () => button(page, "WAV").click())).buffer,
  );
  expect(samples.length / channels / sampleRate).toBeCloseTo(1, 1);
  expect(await seriousFindings(page)).toEqual([]);
  expect(await call("audio", {})).toMatchObject({ frame: start + 60, pitch: { note: "A4" } });
});
