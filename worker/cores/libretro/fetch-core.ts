import { CallError, messageOf } from "../../base/errors.ts";
import type { CoreBinary } from "./runtime.ts";

/** `directory` is the URL of the prepared cores, whose query names each one's build. */
export function coreUrl(directory: string, name: string, extension: string): string {
  return new URL(`${name}.${extension}?v=${new URL(directory).searchParams.get(name)}`, directory).href;
}

const fetched = new Map<string, CoreBinary>();

export async function fetchCore(directory: string, name: string): Promise<CoreBinary> {
  const known = fetched.get(name);
  if (known) return known;
  try {
    const [glue, module] = await Promise.all([
      import(/* @vite-ignore */ coreUrl(directory, name, "js")),
      WebAssembly.compileStreaming(fetch(coreUrl(directory, name, "wasm"))),
    ]);
    const bytes = async () =>
      new Uint8Array(await (await fetch(coreUrl(directory, name, "wasm"))).arrayBuffer());
    const binary = { glue, module, bytes };
    fetched.set(name, binary);
    return binary;
  } catch (error) {
    throw new CallError(
      `The ${name} core could not be fetched (${messageOf(error)}). Check the connection, and try again.`,
      503,
    );
  }
}
