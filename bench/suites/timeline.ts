/** What recording and seeking cost, over an hour of play with changing buttons. PLAY_MINUTES shortens it. */
import { chosenPlatforms, median, report, romFor, stage, timeOf, wholeFrames } from "../measure.ts";

const FRAMES = Number(process.env.PLAY_MINUTES ?? 60) * 3600;
const SEEKS = 15;
const YARDSTICK_FRAMES = 3000;

/** The bytes of a run's records, from the page. */
function runBytes() {
  const sizeOf = (value) =>
    ArrayBuffer.isView(value)
      ? value.byteLength
      : typeof value === "object" && value
        ? Object.entries(value).reduce((sum, [key, inner]) => sum + key.length + sizeOf(inner), 0)
        : 8;
  return new Promise((resolve) => {
    indexedDB.open("romtab").onsuccess = ({ target: { result } }) => {
      let bytes = 0;
      result.transaction("records").objectStore("records").openCursor().onsuccess = ({
        target: { result: cursor },
      }) => {
        if (!cursor) return resolve(bytes);
        if (["events", "keyframe", "thumbnail", "head"].includes(cursor.key[0]))
          bytes += sizeOf(cursor.value);
        cursor.continue();
      };
    };
  });
}

export async function run() {
  const { page, call } = await stage();
  for (const platform of chosenPlatforms()) {
    const { game } = await call("loadMedia", { path: romFor(platform.id).path });
    const code = `const names = ${JSON.stringify(Object.keys(platform.ports[0].buttons))};
      for (let seed = frame(); frame() < ${FRAMES}; step(15)) hold(names[(seed = (seed * 75 + 74) % 65537) % names.length]);`;
    while ((await call("script", { code })).stopped);
    const frameMs = (await timeOf(() => wholeFrames(call, YARDSTICK_FRAMES))) / YARDSTICK_FRAMES;
    const seeks = [];
    for (let at = 1; at <= SEEKS; at++)
      seeks.push(
        await timeOf(() => call("timeline", { op: "seek", frame: Math.floor(((at * 0.618) % 1) * FRAMES) })),
      );
    const inFrames = (ms) => Math.round(ms / frameMs);
    // tsx wraps named functions in a helper that the page lacks.
    const megabytes =
      ((await page.evaluate(`{ const __name = (named) => named; (${runBytes})() }`)) / 1e6) *
      (216_000 / FRAMES);
    report(`${platform.id}: an hour's size`, megabytes, { most: 50, unit: " MB" });
    const detail = `${Math.round(Math.max(...seeks))} ms; the median is ${inFrames(median(seeks))} frames`;
    report(`${platform.id}: slowest of ${SEEKS} seeks`, inFrames(Math.max(...seeks)), {
      most: platform.id === "nes" ? 120 : undefined,
      unit: " frames",
      detail,
    });
    await call("host", { op: "unload" });
    await call("library", { op: "remove", rom: game });
  }
}
