/** Frames a second through MCP, beside the same binary and the unmodified one in a bare loop. */
import { bareLoop } from "../bare-loop.ts";
import { chosenPlatforms, medians, report, romFor, stage, timeOf } from "../measure.ts";

const WARM_UP_FRAMES = 900;
const ROUND_MS = 1500;

export async function run() {
  const { relay, page, call } = await stage([], { serviceWorkers: "block" });
  const gains = [];
  for (const platform of chosenPlatforms()) {
    const { path, bytes } = romFor(platform.id);
    const bare = await bareLoop(page.context(), relay.url, platform, bytes, { stock: false });
    const stock = await bareLoop(page.context(), relay.url, platform, bytes, { stock: true });
    const mcp = (frames) => call("frame", { op: "step", frames });
    await call("loadMedia", { path });
    await Promise.all([mcp(WARM_UP_FRAMES), stock(WARM_UP_FRAMES)]);
    const frames = Math.round((ROUND_MS / (await timeOf(() => bare(WARM_UP_FRAMES)))) * WARM_UP_FRAMES);
    const ms = await medians(5, {
      mcp: () => mcp(frames),
      bare: () => bare(frames),
      stock: () => stock(frames),
    });
    const detail = `${Math.round((frames / ms.mcp) * 1000)} frames/s; ${(ms.stock / ms.mcp).toFixed(2)} of the unmodified binary`;
    report(`${platform.id}: long step / bare loop`, ms.bare / ms.mcp, { least: 0.9, detail });
    gains.push(ms.stock / ms.mcp);
    await Promise.all([bare.close(), stock.close()]);
  }
  report(
    "long step / unmodified binary, geometric mean",
    gains.reduce((product, gain) => product * gain) ** (1 / gains.length),
  );
}
