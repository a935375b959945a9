/** Plays a game, and returns the code/data log that the workspace keeps for it. */
import { codeLogs } from "../../worker/engine/storage/records.ts";
import { emptyLog } from "../../worker/formats/code-log/code-log.ts";
import { unpackInto } from "../../worker/formats/code-log/packed-log.ts";

/** The workspace must hold only this game. */
export async function loggedBy(call, size) {
  const replay = () => call("disasm", { op: "functions", all: true, frames: 1, limit: 1 });
  while ((await replay()).notes?.some((note) => note.includes("no time to replay")));
  const log = emptyLog(size);
  for (const stored of await codeLogs.values()) unpackInto(log, stored.log);
  return log;
}

/** Presses each of the first port's buttons in turn, and comes back to the ones that start a game. */
export function mash(call, platform, frames) {
  const names = Object.keys(platform.ports[0].buttons).filter((name) => name !== "select");
  const steps = Array.from({ length: frames / 20 }, (_, at) => ({
    buttons: at % 2 === 0 ? [] : [names[((at >> 1) * 5 + (at >> 4)) % names.length]],
    frames: 20,
  }));
  return call("input", { op: "sequence", steps });
}
