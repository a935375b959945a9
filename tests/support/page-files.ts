/** Files that go into the page and come out of it. */
import { readFileSync } from "node:fs";
import { button, playsPast } from "./page.ts";

export const asFile = (name, bytes) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(bytes),
});

export async function choose(page, name, files) {
  const chooser = page.waitForEvent("filechooser");
  await button(page, name).click();
  await (await chooser).setFiles(files);
}

export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return asFile(download.suggestedFilename(), readFileSync(await download.path()));
}

export async function drop(page, files) {
  await button(page, "Library").waitFor();
  await page.evaluate(
    (named) => {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of named) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    Object.entries(files).map(([name, bytes]) => [name, [...bytes]]),
  );
}

/** Drops a ROM on the page, and waits until it has played that many frames. */
export async function playRom(page, name, bytes, frames) {
  await drop(page, { [name]: bytes });
  await playsPast(page, frames);
}
