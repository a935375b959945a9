import { CallError, quote } from "../../base/errors.ts";
import type { PreparedRom } from "../../engine/media/prepare-rom.ts";
import { games, roms } from "../../engine/storage/records.ts";

/**
 * A watched ROM that is too short is most likely still being written. It is accepted only if the running ROM was short
 * too, as every build of some projects is.
 */
export async function refuseHalfWritten(
  { rom, name }: PreparedRom,
  running?: { game: string; sha1: string },
): Promise<void> {
  if (!rom.isShort || !running) return;
  const [game, stored] = await Promise.all([games.get(running.game), roms.get(running.sha1)]);
  const { file, size = 0 } = game?.revisions.find(({ sha1 }) => sha1 === running.sha1) ?? {};
  const wasPadded = file !== undefined && file.size < size;
  if (wasPadded || (stored && rom.platform.clean(stored.bytes).isShort)) return;
  throw new CallError(
    `${quote(name)} is cut off or still being written, so the watch waits for the rest. If it is whole, load it with loadMedia.`,
  );
}
