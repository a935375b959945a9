/** Runs a game on a stock core, to see where in the heap the core keeps something. */
import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { hex } from "@scure/base";
import { Core } from "../../../worker/cores/libretro/core.ts";
import type { CoreDescription } from "../../../worker/cores/libretro/description.ts";
import { prepareBinary } from "../../../worker/cores/prepare/prepare.ts";
import { glueModule, type StockCore } from "./core-package.ts";

const FRAMES_BEFORE = 60;
const MOST_SHOWN_BYTES = 8;

/** It needs none of the core's values, so it works on a build or a core that romtab does not know yet. */
export async function startGame(
  description: CoreDescription,
  stock: StockCore,
  romPath: string,
): Promise<Core> {
  const prepared = prepareBinary(stock.wasm, { insertions: [], functions: {}, sites: [] });
  const source = Buffer.from(glueModule(stock.glue, prepared)).toString("base64");
  const glue = await import(`data:text/javascript;base64,${source}`);
  const binary = {
    glue,
    module: await WebAssembly.compile(prepared.wasm.slice()),
    bytes: async () => prepared.wasm,
  };
  const game = {
    bytes: readFileSync(romPath),
    extension: extname(romPath).slice(1),
    options: {},
    devices: [],
  };
  const core = await Core.boot(description, binary, game);
  for (let frame = 0; frame < FRAMES_BEFORE; frame++) core.run();
  return core;
}

/** A line for each run of bytes that an action changes. */
function diffHeap({ heap }: Core, action: () => void): string[] {
  const before = heap.span(0, heap.top).slice();
  action();
  const after = heap.bytes;
  const lines: string[] = [];
  for (let at = 0; at < before.length; at++) {
    const start = at;
    while (at < before.length && before[at] !== after[at]) at++;
    if (at === start) continue;
    const [was, is] = [before, after].map((bytes) =>
      hex.encode(bytes.subarray(start, Math.min(at, start + MOST_SHOWN_BYTES))),
    );
    lines.push(`${start}  ${was} -> ${is}${at - start > MOST_SHOWN_BYTES ? ` (${at - start} bytes)` : ""}`);
  }
  return lines;
}

export const diffFrame = (core: Core): string[] => diffHeap(core, () => core.run());

/** Shows what changes when a state is loaded with one of its bytes inverted. */
export function diffState(core: Core, offset: number): string[] {
  const state = core.serialize();
  if (!(offset in state)) throw new Error(`The state has only ${state.length} bytes.`);
  // Loading any state disturbs the heap, so the unchanged one goes first.
  core.unserialize(state);
  const changed = state.map((byte, at) => (at === offset ? ~byte : byte));
  return diffHeap(core, () => {
    if (!core.unserialize(changed)) throw new Error("The core refuses the state with that byte changed.");
  });
}
