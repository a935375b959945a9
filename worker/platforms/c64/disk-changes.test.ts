import { expect, test } from "vitest";
import { ascii, disk } from "../../../tests/support/c64-media.ts";
import { equalBytes } from "../../base/bytes.ts";
import { blockAt } from "../../formats/saves/changed-blocks.ts";
import { changesOf, withChanges } from "./disk-changes.ts";
import { blockOf, contentOf, copyFile, deleteFile, filesOf, setFree } from "./disk-files.ts";

const program = (length, seed = 1) => new Uint8Array(length).map((_, at) => at * seed);
const named = (image, name) => filesOf(image).find((file) => file.name === name);
const listing = (image) =>
  Object.fromEntries(filesOf(image).map((file) => [file.name, contentOf(image, file)]));

/** A copy of a disk with one more file. */
function withFile(image, name, content) {
  const [source, copy] = [disk(content), image.slice()];
  const [file] = filesOf(source);
  file.entry.set(ascii(name.padEnd(16, "\xa0")), 3);
  if (named(copy, name)) deleteFile(copy, named(copy, name));
  expect(copyFile(source, file, copy)).toBe(true);
  return copy;
}

const [game, level, best] = [program(600), program(900, 3), program(300, 5)];
const first = withFile(disk(game), "LEVEL", level);
const played = withFile(first, "BEST", best);

test("the changes give the written disk back, and hold nothing of the game", () => {
  const changes = changesOf(first, played);
  const { disk: again, notes } = withChanges(first, changes);
  expect([equalBytes(again, played), notes]).toEqual([true, []]);
  expect(Buffer.from(changes).includes(Buffer.from(level.subarray(0, 100)))).toBe(false);
});

test("a rebuild keeps its own files and gets the game's, though they now lie in the same sectors", () => {
  const [newGame, newLevel] = [program(700, 7), program(2000, 9)];
  const rebuilt = withFile(disk(newGame), "LEVEL", newLevel);
  expect(named(rebuilt, "LEVEL").blocks).toContain(named(played, "BEST").blocks[0]);
  const { disk: merged } = withChanges(rebuilt, changesOf(first, played));
  expect(listing(merged)).toEqual({ GAME: newGame, LEVEL: newLevel, BEST: best });
  // Track 19 has 19 sectors, of which the two files take eight and two.
  expect(blockAt(merged, blockOf(18, 0))[19 * 4]).toBe(9);
});

test("a file that the game and the rebuild have both changed is the rebuild's", () => {
  const rebuilt = withFile(first, "LEVEL", program(900, 11));
  const { disk: merged, notes } = withChanges(
    rebuilt,
    changesOf(first, withFile(played, "LEVEL", program(900, 13))),
  );
  expect(listing(merged)).toEqual({ GAME: game, LEVEL: program(900, 11), BEST: best });
  expect(notes.join()).toMatch(/has changed "LEVEL"/);
});

test("a deleted file and a sector of no file are carried over too", () => {
  const written = played.slice();
  deleteFile(written, named(written, "LEVEL"));
  blockAt(written, blockOf(30, 0)).fill(0x77);
  const { disk: merged } = withChanges(withFile(first, "MUSIC", level), changesOf(first, written));
  expect(Object.keys(listing(merged)).sort()).toEqual(["BEST", "GAME", "MUSIC"]);
  expect(blockAt(merged, blockOf(30, 0))[9]).toBe(0x77);
});

test("a full directory grows, and a full disk is named", () => {
  let crowded = first.slice();
  setFree(crowded, blockOf(18, 4), true);
  for (const name of "ABCDEF") crowded = withFile(crowded, name, program(9));
  expect(listing(withChanges(crowded, changesOf(first, played)).disk).BEST).toEqual(best);
  const full = withFile(first, "BIG", program(15 * 254));
  expect(withChanges(full, changesOf(first, played)).notes.join()).toMatch(/no room for "BEST"/);
});
