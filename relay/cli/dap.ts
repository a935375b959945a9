import { Adapter } from "../local/editor/adapter.ts";
import { exitCleanly } from "./lifetime.ts";
import type { Options } from "./options.ts";

export async function run(options: Options): Promise<void> {
  const stop = exitCleanly(() => adapter.close());
  const adapter: Adapter = new Adapter(options, stop);
  adapter.start(process.stdin, process.stdout);
}
