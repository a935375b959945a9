/** A build's address identifies its game: all that is published at one address is the same game. */

import type { PlaytestBuild } from "../../../worker/base/protocol/playtest-build.ts";
import { prepareRom } from "../../../worker/engine/media/prepare-rom.ts";
import { Batch } from "../../../worker/engine/storage/database.ts";
import { latestRevision } from "../../../worker/engine/storage/games.ts";
import { type Game, games } from "../../../worker/engine/storage/records.ts";
import { addRom } from "../../../worker/workspace/library/add-rom.ts";
import { requireGame } from "../../actions/start-game.ts";
import { siteUrl } from "../../link/address.ts";
import { callTool } from "../../tab/person.ts";

const project = siteUrl.href;
/** This path is the same for every build at the address, whatever its file's extension. */
const output = `${siteUrl.pathname}game`;

const fileNameOf = ({ title, file }: PlaytestBuild) => `${title}.${file.split(".").at(-1)}`;

/** Adopts a game from storage format 1, which knew a build by its title alone and stored no paths. */
async function claimEarlierGame(samePlatform: Game[], build: PlaytestBuild): Promise<void> {
  const isEarlier = ({ path }: { path?: string }) => path === undefined;
  const earlier = samePlatform.find(
    ({ paths, revisions }) => paths.includes(fileNameOf(build)) && revisions.some(isEarlier),
  );
  if (!earlier) return;
  const own = earlier.revisions.find((revision) => revision.sha1 === build.sha1 && isEarlier(revision));
  let claimed = earlier;
  // Format 1 merged builds that shared a title. If another was opened later, this ROM's revision is split off.
  if (own && own !== latestRevision(earlier)) {
    const { id } = await callTool<{ id: string }>("library", { op: "split", rom: build.sha1 });
    claimed = await requireGame(id);
  } else if (earlier.builds?.length) return;
  await Batch.of((batch) => games.put(batch, [claimed.id], { ...claimed, builds: [{ project, output }] }));
}

/** Adds the build's ROM to the library. `isNew` is true if the tester last played another ROM here. */
export async function addBuild(build: PlaytestBuild): Promise<{ game: Game; isNew: boolean }> {
  const samePlatform = async () =>
    (await games.values()).filter(({ platform }) => platform === build.platform);
  const own = async () =>
    (await samePlatform()).find(({ builds }) => builds?.some((other) => other.output === output));
  if (!(await own())) await claimEarlierGame(await samePlatform(), build);
  const known = await own();
  const latest = known && latestRevision(known);
  if (known && latest?.sha1 === build.sha1 && latest.path === output) return { game: known, isNew: false };
  const response = await fetch(new URL(build.file, siteUrl));
  if (!response.ok) throw new Error(`The game could not be fetched (${response.status}).`);
  const file = { name: fileNameOf(build), bytes: new Uint8Array(await response.arrayBuffer()) };
  const batch = new Batch();
  const prepared = await prepareRom(file, { platform: build.platform, knownAs: build.knownAs });
  const { game } = await addRom(batch, { ...prepared, path: output, project });
  await batch.commit();
  return { game, isNew: latest?.sha1 !== build.sha1 };
}
