/** Adds one game's records to another's, for a backup that is restored or two games that are joined. Nothing is dropped. */

import { equalBytes } from "../../base/bytes.ts";
import { quote } from "../../base/errors.ts";
import { putState } from "../../engine/saves/named-states.ts";
import { currentSave } from "../../engine/saves/saves.ts";
import { discard, type Remover } from "../../engine/storage/bin.ts";
import { addCheats } from "../../engine/storage/cheat-lists.ts";
import { addToLog } from "../../engine/storage/code-logs.ts";
import type { Row } from "../../engine/storage/database.ts";
import { declarationsOf, keepDeclarations } from "../../engine/storage/declaration-lists.ts";
import {
  cheatLists,
  codeLogs,
  comments,
  currentSaves,
  declarationLists,
  definitions,
  loadedSymbols,
  type StateSummary,
  saveFiles,
  saves,
  stateFiles,
  states,
} from "../../engine/storage/records.ts";
import { isSameDefinition } from "../../engine/symbols/variables.ts";
import { nameOfDeclaration, withDeclarations } from "../../formats/c-declarations/declaration.ts";

/** Leaves room for the suffix within the 100 characters of a state's name. */
const STEM_LENGTH = 80;

export interface Merge extends Remover {
  /** The game that takes the records. */
  game: string;
  rows: Row[];
  /** The word that notes and renamed states use for these records: "restored" or "joined". */
  label: string;
  /** Whether the incoming current save and names take the place of those that the game has. */
  overwrite: boolean;
}

export interface Merged {
  notes: string[];
  /** If both sides had a current save, this is the id of the one that is now only in the history. */
  otherSave?: string;
}

async function mergeSaves({ batch, game, rows, label, overwrite }: Merge): Promise<Merged> {
  const files = new Map(saveFiles.among(rows).map(([[, id], file]) => [id, file]));
  for (const [[, id], save] of saves.among(rows)) {
    const file = files.get(id);
    if (!file || (await saves.get(game, id))) continue;
    saves.put(batch, [game, id], save);
    saveFiles.put(batch, [game, id], file);
  }
  const theirs = currentSaves.among(rows)[0]?.[1].id;
  const theirBytes = files.get(theirs ?? "")?.bytes;
  const [ours, ourSave] = await Promise.all([currentSaves.get(game), currentSave(game)]);
  if (theirs === undefined || !theirBytes || (ourSave && equalBytes(ourSave.bytes, theirBytes)))
    return { notes: [] };
  if (!ours || overwrite) currentSaves.put(batch, [game], { id: theirs });
  if (!ours) return { notes: [] };
  const note = overwrite
    ? `now has the ${label} battery save, and its own is in its history.`
    : `has another battery save here, which stays current. The ${label} one is in its history.`;
  return { notes: [note], otherSave: overwrite ? ours.id : theirs };
}

async function mergeNames(merge: Merge): Promise<string[]> {
  const { batch, game, rows, overwrite } = merge;
  const clashes: string[] = [];
  for (const [[, name], theirs] of definitions.among(rows)) {
    const ours = await definitions.get(game, name);
    if (!ours || overwrite) definitions.put(batch, [game, name], theirs);
    if (!ours || isSameDefinition(ours, theirs)) continue;
    const definition = overwrite ? ours : theirs;
    discard(merge, game, { kind: "symbol", definition }, definition.by);
    clashes.push(name);
  }
  // A comment never changes under its id, and two on one place are both shown.
  for (const [[, id], comment] of comments.among(rows)) comments.put(batch, [game, id], comment);
  for (const [, { declarations: theirs }] of declarationLists.among(rows)) {
    const ours = await declarationsOf(game);
    const change = overwrite ? withDeclarations(ours, theirs) : withDeclarations(theirs, ours);
    keepDeclarations(merge, game, change);
    clashes.push(...change.displaced.map(nameOfDeclaration));
  }
  for (const [[, sha1], theirs] of loadedSymbols.among(rows)) {
    const ours = (await loadedSymbols.get(game, sha1))?.files ?? [];
    const added = theirs.files.filter(({ name }) => !ours.some((file) => file.name === name));
    loadedSymbols.put(batch, [game, sha1], { files: [...ours, ...added] });
  }
  if (clashes.length === 0) return [];
  return [`had two meanings for ${clashes.slice(0, 5).map(quote).join(", ")}. The other is in the bin.`];
}

/** A state is renamed if any machine has saved one of that name, so that it hides none that the game has. */
async function mergeStates(merge: Merge): Promise<string[]> {
  const { game, rows, label } = merge;
  const files = new Map(stateFiles.among(rows).map(([key, file]) => [JSON.stringify(key), file]));
  const ours = await states.values(game);
  const added: StateSummary[] = [];
  const notes: string[] = [];
  for (const [key, theirs] of states.among(rows)) {
    const stem = theirs.name.slice(0, STEM_LENGTH);
    const isSame = (state: StateSummary) =>
      state.savedAt === theirs.savedAt &&
      state.savedBy === theirs.savedBy &&
      state.frame === theirs.frame &&
      state.name.startsWith(stem);
    const file = files.get(JSON.stringify(key));
    if (!file || ours.some(isSame)) continue;
    const isTaken = (name: string) =>
      ours.some((state) => state.name === name) ||
      added.some((state) => state.name === name && state.savedBy === theirs.savedBy);
    let { name } = theirs;
    for (let count = 1; isTaken(name); count++) name = `${stem} (${label}${count > 1 ? ` ${count}` : ""})`;
    if (name !== theirs.name)
      notes.push(`already has a state ${quote(theirs.name)}, so the ${label} one is ${quote(name)}.`);
    putState(merge, game, { ...theirs, name }, file.bytes);
    added.push({ ...theirs, name });
  }
  return notes;
}

/** Each note continues a sentence that starts with the game's title. */
export async function mergeRecords(merge: Merge): Promise<Merged> {
  const { notes, otherSave } = await mergeSaves(merge);
  for (const [, { cheats }] of cheatLists.among(merge.rows)) addCheats(merge.batch, merge.game, cheats);
  for (const [[, sha1, source], log] of codeLogs.among(merge.rows))
    addToLog(merge.batch, [merge.game, sha1, source], log);
  return { notes: [...notes, ...(await mergeNames(merge)), ...(await mergeStates(merge))], otherSave };
}
