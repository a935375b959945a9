import { utf8ToBytes } from "@noble/hashes/utils.js";
import { CallError } from "../calls/errors.ts";
import type { CoreBinary } from "../libretro/runtime.ts";
import { hashWords, sha1Hex } from "../media/hash.ts";
import type { Platform } from "../platforms/platform.ts";
import { Batch, Table } from "../storage/database.ts";
import type { Probes } from "./description.ts";
import { withProbes } from "./rewrite.ts";

export { Lens } from "./lens.ts";

const probedCores = new Table<
  [core: string, cpu: string],
  { madeFrom: string; bytes: Uint8Array<ArrayBuffer> }
>("probedCore");
const made = new WeakMap<Probes, Promise<CoreBinary>>();

export async function probesOf(platform: Platform): Promise<Probes> {
  if (!platform.probes)
    throw new CallError(
      `The debugger cannot look into the ${platform.name} yet. memory ops "search" and "diff", and timeline op "chart", find what changes and when.`,
    );
  return (await platform.probes()).probes;
}

/** Rewriting takes seconds, so the result is stored for other Workers. Without storage it is only slower. */
async function rewritten(core: string, plain: Uint8Array, probes: Probes): Promise<Uint8Array<ArrayBuffer>> {
  // This module's URL holds a hash of the rewriter's code.
  const recipe = sha1Hex(utf8ToBytes(JSON.stringify([import.meta.url, probes])));
  const madeFrom = `${hashWords(new Int32Array(Uint8Array.from(plain).buffer, 0, plain.length >> 2))} ${recipe}`;
  const stored = await probedCores.get(core, probes.instructionSet).catch(() => undefined);
  if (stored?.madeFrom === madeFrom) return stored.bytes;
  const bytes = withProbes(plain, probes);
  await Batch.of((batch) => probedCores.put(batch, [core, probes.instructionSet], { madeFrom, bytes })).catch(
    () => {},
  );
  return bytes;
}

/** Made when it is first needed, and then kept for as long as the Worker lives. */
export function probedBinary(core: string, plain: CoreBinary, probes: Probes): Promise<CoreBinary> {
  const binary =
    made.get(probes) ??
    plain.bytes().then(async (bytes) => ({
      ...plain,
      module: await WebAssembly.compile(await rewritten(core, bytes, probes)),
    }));
  made.set(probes, binary);
  binary.catch(() => made.delete(probes));
  return binary;
}
