/** The calls that most tests make, through any session's `call`. */
import { probePath } from "./roms.ts";
export const step = (call, frames = 1) => call("frame", { op: "step", frames });

export const poke = (call, address, hex) => call("memory", { op: "write", address, hex });

export async function readHex(call, address, length = 1) {
  return (await call("memory", { op: "read", address, length })).hex;
}

export const base64Of = (bytes) => Buffer.from(bytes).toString("base64");

/** Loads the NES probe by its path, through a relay, and runs it. */
export async function playProbe(call, frames) {
  await call("loadMedia", { path: probePath("nes") });
  await step(call, frames);
}
