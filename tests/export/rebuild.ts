import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { sha1Hex } from "../../worker/base/hash.ts";

/** Runs the command that an export gave, which must print no warning, and returns the SHA-1 of what it wrote. */
export function built({ command, output }) {
  expect(execSync(`${command} -s 2>&1`, { encoding: "utf8" })).toBe("");
  return sha1Hex(readFileSync(output));
}

/** Starts the game and presses some buttons, so that more than its title screen runs. */
export async function play(call, { ports }, frames) {
  const buttons = Object.keys(ports[0].buttons);
  await call("frame", { op: "step", frames });
  for (const wanted of [/^(start|run|pause)$/, /^(a|1|i|fire)$/, /^right$/]) {
    const button = buttons.find((name) => wanted.test(name));
    if (button) await call("input", { op: "press", buttons: [button], frames: 10 });
    await call("frame", { op: "step", frames: Math.ceil(frames / 3) });
  }
}
