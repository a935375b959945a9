import { saveFiles } from "../../worker/engine/storage/records.ts";
import { peek } from "../support/workspace.ts";

/** Has the NES probe itself write `value` to its battery RAM, once. Gives the result of the frame in which it did. */
export async function saveInGame(call, value, more = {}, scratch = 0x14) {
  const poke = (byte) => call("memory", { op: "write", address: scratch, hex: hexOf(byte), ...more });
  await poke(value);
  const result = await call("frame", { op: "step", frames: 2, ...more });
  await poke(0);
  return result;
}

export const hexOf = (byte) => byte.toString(16).padStart(2, "0");

/** The first byte of battery RAM that a new power-on finds. */
export async function savedAtPowerOn(tab, rom = "probe", address = 0x6000) {
  const call = tab.session("power-on");
  await call("loadMedia", { rom });
  await call("frame", { op: "step", frames: address === 0x6000 ? 1 : 20 });
  const value = await peek(call, address);
  await call("host", { op: "unload" });
  return value;
}

export const historyOf = (call, rom = "probe") => call("library", { op: "history", rom, limit: 1000 });

/** The first byte of each save in a game's history, newest first. */
export async function savedValues(call, rom = "probe") {
  const { game, saves } = await historyOf(call, rom);
  return Promise.all(saves.map(async ({ id }) => (await saveFiles.get(game, id)).bytes[0]));
}

export const recover = (call, id) => call("library", { op: "recover", id });
