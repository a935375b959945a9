/** The calls that most tests make, through any session's `call`. */
export const step = (call, frames = 1) => call("frame", { op: "step", frames });

export const poke = (call, address, hex) => call("memory", { op: "write", address, hex });

export async function readHex(call, address, length = 1) {
  return (await call("memory", { op: "read", address, length })).hex;
}

export const base64Of = (bytes) => Buffer.from(bytes).toString("base64");
