import { expect } from "vitest";
import { limits } from "../../worker/base/limits.ts";
import { DEMO_ROM, demoRom } from "../support/demo.ts";
import { button, frameShown, playsPast, SLOW } from "../support/page.ts";
import { asFile, choose, downloaded } from "../support/page-files.ts";
import { openPage } from "../support/relay.ts";
import { setUp, staticHost } from "../support/site.ts";
import { slowTest } from "../support/tier.ts";

async function played() {
  const stage = await setUp();
  const { call } = stage;
  await call("loadMedia", { path: DEMO_ROM });
  await call("frame", { op: "stepAndShot", frames: 60 });
  await call("script", {
    code: 'press("start"); for (const way of ["left", "up", "right", "down"]) press(way, 59); step(57);',
  });
  return {
    ...stage,
    standsAt: (frame, page = stage.page) => expect.poll(() => frameShown(page), SLOW).toBe(frame),
  };
}

slowTest("the scrubber, the feed, marks and branches move the machine that the agent sees", async () => {
  const { page, call, standsAt } = await played();
  await expect.poll(() => page.locator(".lanes path").count(), SLOW).toBe(5);
  await page.locator(".film img").first().waitFor();
  await button(page, "m1 frame 60").click();
  await standsAt(60);
  await page.getByRole("slider", { name: "Timeline" }).fill("200");
  await standsAt(200);
  await page.getByRole("tab", { name: "Timeline" }).click();
  await page.getByLabel("A note for this frame").fill("Look here");
  await button(page, "Mark").click();
  await button(page, "Mark mark-1").waitFor();
  expect(await call("input", { op: "press", buttons: ["a"], frames: 49 })).toMatchObject({
    frame: 250,
    meanwhile: { notes: [{ note: "Look here" }] },
  });
  await button(page, /^Branch 0/).click();
  await standsAt(360);
  await page.getByLabel("Expressions to chart").fill("u8[$1B]; u8[$17]");
  await button(page, "Chart").click();
  await page.getByAltText("The chart").waitFor();
  await page.getByRole("tab", { name: "Script" }).click();
  await page.getByRole("textbox", { name: "Script" }).fill("step(5); frame()");
  await button(page, "Run").click();
  await page.getByText("→ 365").waitFor();
});

slowTest("a GIF and a WebM play in the browser, the WebM with sound", async () => {
  const { page } = await played();
  await page.getByRole("tab", { name: "Timeline" }).click();
  await page.getByLabel("First frame").fill("240");
  const [gif, webm] = [
    await downloaded(page, () => button(page, "GIF").click()),
    await downloaded(page, () => button(page, "WebM").click()),
  ];
  const found = await page.evaluate(
    async (files) => {
      const [gif, webm] = await Promise.all(
        files.map((text) => fetch(`data:;base64,${text}`).then((response) => response.arrayBuffer())),
      );
      const decoder = new ImageDecoder({ data: gif, type: "image/gif" });
      await Promise.all([decoder.tracks.ready, decoder.completed]);
      const video = Object.assign(document.createElement("video"), {
        src: URL.createObjectURL(new Blob([webm])),
      });
      await new Promise((resolve) => video.addEventListener("loadeddata", resolve));
      const sound = (await new OfflineAudioContext(2, 1, 48000).decodeAudioData(webm)).getChannelData(0);
      return {
        pictures: decoder.tracks.selectedTrack.frameCount,
        width: video.videoWidth,
        seconds: Math.round(video.duration),
        isAudible: sound.some((sample) => Math.abs(sample) > 0.02),
      };
    },
    [gif, webm].map(({ buffer }) => buffer.toString("base64")),
  );
  expect(found).toEqual({ pictures: 40, width: 512, seconds: 2, isAudible: true });
});

slowTest("a replay link opens on a static host, asking for the ROM only once", async () => {
  const { browser, call, standsAt } = await played();
  const host = await staticHost();
  const { link } = await call("timeline", { op: "link", site: host.url });
  const { sha1 } = await call("host");
  const page = await openPage(browser, link, { serviceWorkers: "block" });
  await page.getByRole("dialog").getByText(sha1).waitFor();
  await choose(page, "Choose the ROM", asFile("mine.nes", demoRom()));
  await standsAt(360, page);
  await call("timeline", { op: "seek", frame: 100 });
  await page.goto((await call("timeline", { op: "link", site: host.url })).link);
  await standsAt(100, page);
});

slowTest(
  "a script that runs on is not taken for hung, and ends when the person takes the controls",
  async () => {
    const { page, call } = await played();
    const started = Date.now();
    const onprogress = () =>
      Date.now() - started > limits.hangMs * 1.3 &&
      button(page, "Take the controls")
        .click()
        .catch(() => {});
    await expect(call("script", { code: "step(5); for (;;) {}" }, { onprogress })).rejects.toThrow(
      /person took the controls.*frame 360/,
    );
    await playsPast(page, 360);
  },
);
