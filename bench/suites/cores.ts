/** Frames a second through MCP, beside the unmodified binary in a bare loop and Debian's native core. */
import { bareLoop } from "../bare-loop.ts";
import { chosenPlatforms, medians, report, romFor, stage } from "../measure.ts";
import { nativeLoop } from "../native-loop.ts";

const WARM_UP_FRAMES = 900;
const ROUND_MS = 1500;

const geometricMean = (values) => values.reduce((product, value) => product * value) ** (1 / values.length);

export async function run() {
  const { relay, page, call } = await stage();
  const gainsByCore = new Map();
  for (const platform of chosenPlatforms()) {
    const { id, core } = platform;
    const { path, bytes } = romFor(id);
    const stock = await bareLoop(page.context(), relay.url, platform, bytes, { stock: true });
    const native = nativeLoop(platform, path);
    const mcp = (frames) => call("frame", { op: "step", frames });
    await call("loadMedia", { path });
    // All three then stand at the same frame in every round.
    const each = (frames) => ({
      mcp: () => mcp(frames),
      stock: () => stock(frames),
      ...(native && { native: () => native(frames) }),
    });
    await medians(1, each(WARM_UP_FRAMES));
    const trial = await medians(1, each(WARM_UP_FRAMES));
    const frames = Math.round((ROUND_MS / trial.stock) * WARM_UP_FRAMES);
    const ms = await medians(5, each(frames));
    const rate = (name) => `${Math.round((frames / ms[name]) * 1000)} frames/s`;
    report(`${id}: long step / unmodified binary`, ms.stock / ms.mcp, {
      least: 1,
      detail: `${rate("mcp")} to ${rate("stock")}`,
    });
    if (native) {
      const detail = `${rate("native")}; the unmodified binary is at ${(ms.native / ms.stock).toFixed(2)}`;
      report(`${id}: long step / native`, ms.native / ms.mcp, { least: 0.5, detail });
    }
    gainsByCore.set(core.name, [...(gainsByCore.get(core.name) ?? []), ms.stock / ms.mcp]);
    await Promise.all([stock.close(), call("host", { op: "unload" })]);
  }
  const mean = geometricMean([...gainsByCore.values()].map(geometricMean));
  report(`long step / unmodified binary, geometric mean of ${gainsByCore.size} cores`, mean, { least: 1.5 });
}
