import { utf8ToBytes } from "@noble/hashes/utils.js";
import { CallError } from "../../base/errors.ts";
import { hashWords, sha1Hex } from "../../base/hash.ts";
import type { Instrumentation } from "../../cores/instrumentation/description.ts";
import { instrument } from "../../cores/instrumentation/rewrite.ts";
import { Tracer } from "../../cores/instrumentation/tracer.ts";
import type { CoreBinary, SiteMap } from "../../cores/libretro/runtime.ts";
import type { Platform } from "../../platforms/contract/platform.ts";
import { Batch, Table } from "../storage/database.ts";
import type { Instrumented, Purpose } from "./debug-session.ts";
import { Instance, type InstanceHost } from "./instance.ts";

const instrumentedCores = new Table<
  [core: string, cpu: string],
  { madeFrom: string; bytes: Uint8Array<ArrayBuffer> }
>("probedCore");
const made = new WeakMap<Instrumentation, Promise<CoreBinary>>();
const reductions = new WeakMap<Instrumentation, Record<"recording" | "logging", Instrumentation>>();

export async function instrumentationOf(platform: Platform): Promise<Instrumentation> {
  if (!platform.cpus[0].instrumentation)
    throw new CallError(
      `The debugger cannot look into the ${platform.name} yet. memory ops "search" and "diff", and timeline op "chart", find what changes and when.`,
    );
  return (await platform.cpus[0].instrumentation()).instrumentation;
}

/** Rewriting takes seconds, so the result is stored for other Workers. Without storage it is only slower. */
async function rewritten(
  core: string,
  plain: Uint8Array,
  instrumentation: Instrumentation,
  sites: SiteMap,
): Promise<Uint8Array<ArrayBuffer>> {
  // This module's URL holds a hash of the rewriter's code.
  const recipe = sha1Hex(utf8ToBytes(JSON.stringify([import.meta.url, instrumentation])));
  const madeFrom = `${hashWords(new Int32Array(Uint8Array.from(plain).buffer, 0, plain.length >> 2))} ${recipe}`;
  const stored = await instrumentedCores.get(core, instrumentation.instructionSet).catch(() => undefined);
  if (stored?.madeFrom === madeFrom) return stored.bytes;
  const bytes = await instrument(plain, instrumentation, sites);
  await Batch.of((batch) =>
    instrumentedCores.put(batch, [core, instrumentation.instructionSet], { madeFrom, bytes }),
  ).catch(() => {});
  return bytes;
}

/** Made when it is first needed, and then kept for as long as the Worker lives. */
export function instrumentedBinary(
  core: string,
  plain: CoreBinary,
  instrumentation: Instrumentation,
): Promise<CoreBinary> {
  const binary =
    made.get(instrumentation) ??
    plain.bytes().then(async (bytes) => ({
      ...plain,
      module: await WebAssembly.compile(await rewritten(core, bytes, instrumentation, plain.glue.sites)),
    }));
  made.set(instrumentation, binary);
  binary.catch(() => made.delete(instrumentation));
  return binary;
}

/** The watches on memory halve a core's speed. A flow recorder needs none of them, and the code/data log only a few. */
function reduced(instrumentation: Instrumentation, purpose: Purpose): Instrumentation {
  if (purpose === "watching") return instrumentation;
  const { comparisons: _, romReads = {}, loads, masters = [], ...rest } = instrumentation;
  const reads = {
    romReads,
    loads: romReads.loads ?? loads,
    ports: romReads.ports ?? [],
    masters: [...(romReads.masters ?? []), ...masters],
  };
  const known = reductions.get(instrumentation) ?? {
    recording: { ...rest, stores: [], loads: [], ports: [], masters: [] },
    logging: { ...rest, stores: [], ...reads },
  };
  reductions.set(instrumentation, known);
  return known[purpose];
}

export async function bootInstrumented(
  host: InstanceHost,
  plain: CoreBinary,
  purpose: Purpose,
): Promise<Instrumented> {
  const whole = await instrumentationOf(host.platform);
  const { name } = host.platform.core;
  const planted = reduced(whole, purpose);
  const binary = await instrumentedBinary(
    purpose === "watching" ? name : `${name} for ${purpose}`,
    plain,
    planted,
  );
  // The masters are known by their indices in what was planted.
  const instrumentation = purpose === "logging" ? planted : whole;
  const instance = await Instance.boot(host, binary);
  const tracer = new Tracer(instance.core, instrumentation);
  instance.printer.countInstructions = () => tracer.count;
  return { instance, tracer };
}
