import { CallError } from "../calls/errors.ts";
import type { CoreBinary } from "../libretro/runtime.ts";
import type { Platform } from "../platforms/platform.ts";
import type { Probes } from "./description.ts";
import { withProbes } from "./rewrite.ts";

export { Lens } from "./lens.ts";

const made = new WeakMap<Probes, Promise<CoreBinary>>();

export async function probesOf(platform: Platform): Promise<Probes> {
  if (!platform.probes)
    throw new CallError(
      `The debugger cannot look into the ${platform.name} yet. memory ops "search" and "diff", and timeline op "chart", find what changes and when.`,
    );
  return (await platform.probes()).probes;
}

/** Made when it is first needed, and then kept for as long as the Worker lives. */
export function probedBinary(plain: CoreBinary, probes: Probes): Promise<CoreBinary> {
  const binary =
    made.get(probes) ??
    plain
      .bytes()
      .then(async (bytes) => ({ ...plain, module: await WebAssembly.compile(withProbes(bytes, probes)) }));
  made.set(probes, binary);
  binary.catch(() => made.delete(probes));
  return binary;
}
