import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { machine } from "node:os";
import { join } from "node:path";
import { folderUntilStop, onStop } from "../tests/support/cleanup.ts";

/** Like `bareLoop`, on Debian's build of the same core. Undefined where that is not installed. */
export function nativeLoop({ core, coreOptions }, romPath) {
  const library = `/usr/lib/${machine()}-linux-gnu/libretro/${core.name}_libretro.so`;
  if (!existsSync(library)) return undefined;
  const program = join(folderUntilStop(), "native");
  execFileSync("cc", ["-O2", "-o", program, join(import.meta.dirname, "native.c"), "-ldl"]);
  const child = spawn(program, [library, romPath, ...Object.entries(coreOptions).flat()]);
  onStop(() => child.kill());
  const ended = once(child, "exit").then(() => Promise.reject(new Error(`${library} ended.`)));
  ended.catch(() => {});
  return (frames) => {
    child.stdin.write(`${frames}\n`);
    return Promise.race([once(child.stdout, "data"), ended]);
  };
}
