/** Everything that romtab stores. `docs/reference/storage.md` describes the same records for people. */

import type { LineInFile } from "../../base/edited-lines.ts";
import type { Place } from "../../base/memory/areas.ts";
import type { Search } from "../../base/memory/search.ts";
import type { Outcome } from "../../base/protocol/wire.ts";
import type { Declaration } from "../../formats/c-declarations/declaration.ts";
import type { Cheat } from "../../formats/cheats/effect.ts";
import type { CdlFormat } from "../../formats/code-log/cdl-file.ts";
import type { PackedLog } from "../../formats/code-log/packed-log.ts";
import type { Comment, Definition, SymbolFile } from "../../formats/symbols/symbol-file.ts";
import type { Extent } from "../../platforms/contract/rom-layout.ts";
import type { Head, JournalEvent, Point, Position } from "../journal/journal.ts";
import type { RomEdit } from "../journal/mods.ts";
import { type Key, Table } from "./database.ts";

export interface Revision {
  sha1: string;
  /** The name of the file that it came from. */
  name: string;
  /** The name that it was last read under, with its archive's. A tag in it may give the game's region. */
  knownAs?: string | undefined;
  extension: string;
  size: number;
  addedAt: number;
  /** The SHA-1 of the unpatched ROM that it comes from. */
  base?: string | undefined;
  /** It is set if the file had other bytes than the ROM, such as a copier header. */
  file?: { size: number; crc32: string } | undefined;
  /** Where it was last read from. */
  path?: string | undefined;
}

/** ROMs that share saves and states, because one was made from another. */
export interface Game {
  id: string;
  title: string;
  platform: string;
  /** Where its revisions were read from. The page knows a file by its name alone. */
  paths: string[];
  /** The projects that romtab has built it from, and the ROM that each wrote. */
  builds?: { project: string; target?: string | undefined; output: string }[] | undefined;
  /** Patched ROMs that romtab has exported, or made a patch for, and each one's unpatched ROM. They join it when loaded. */
  released?: { sha1: string; base: string }[] | undefined;
  /** The one last loaded or added comes last. */
  revisions: Revision[];
}

export interface BatterySave {
  bytes: Uint8Array;
  /** The machine's clock when this was written, so that a cartridge's clock goes on from there. */
  clock: number;
  /** The real moment that `clock` stands for, where a person's play has tied the two together. */
  realTime?: number | undefined;
}

/** One battery save in a game's history. Its bytes are a record of their own. */
export interface Save extends Omit<BatterySave, "bytes"> {
  id: string;
  savedAt: number;
  /** Who wrote it: the game as it ran, or someone who imported a file. */
  source: "game" | "import";
  /** The session that was playing or importing. */
  by: string;
  /** The run's `lineOf`, and the frame that it had reached. */
  line?: string | undefined;
  frame?: number | undefined;
  sha1: string;
  size: number;
  /** If this was kept beside the current save and descends from it, the id of that save. */
  descendsFrom?: string | undefined;
  /** The same run has saved over it, so it is only a step on the way to a later save. */
  isStep?: boolean | undefined;
  /** The game wrote again so soon after this step that it may have been in the middle of saving. */
  mayBePartial?: boolean | undefined;
}

/** All that a replay needs besides the ROM and the journal, none of which ever changes, and whose the run is. */
export interface Run {
  id: string;
  game: string;
  title: string;
  platform: string;
  sha1: string;
  extension: string;
  core: string;
  /** The version on which it began. An imported run that was played on several has them all. */
  coreVersion: string;
  coreOptions: Record<string, string>;
  battery: Uint8Array;
  clock: number;
  /** The `realTime` of the battery save that it started from. */
  realTime?: number | undefined;
  startedAt: number;
  /** The session that started, copied or imported it. */
  by: string;
  /** What it saves is kept beside the game's save, and never replaces it. */
  isScratch?: boolean | undefined;
  /** Someone else played it, so it never becomes the place where the game resumes. It is a scratch run too. */
  isReplay?: boolean | undefined;
  /** The checksum of the ROM that a replay was recorded on, where that is not this one. Empty if it gave none. */
  recordedOn?: string | undefined;
  /** The first of the runs that it was carried over from, build by build. */
  continues?: string | undefined;
  /** The samples of the file or link that it was imported from. */
  samples?: Sample[] | undefined;
}

/** Hashes of the machine at one position of a run, as it was played. */
export interface Sample {
  position: Position;
  /** The height to which the picture was shrunk before it was hashed. */
  lines: number;
  picture: string;
  ram?: string | undefined;
  /** The picture is a mark's, and so may have been taken on an earlier build of the game. */
  isOfMark?: boolean | undefined;
}

/** How a run's replay compares with what it recorded, on a version of its core other than the one that it began on. */
export interface ReplayCheck {
  /** The version on which it was compared, and on which any frames beyond `branches` were played. */
  coreVersion: string;
  /** The versions on which `branches` were played. */
  playedOn: string;
  /** With `branches`, `markSerial` and `leftAt`, this tells how far the run had come when the check began. */
  startedAt: number;
  branches: Head["branches"];
  markSerial: number;
  leftAt: Position;
  /** How many pictures, hashes and saves have matched. */
  matches: number;
  lastMatch: Position;
  /** The check ended on the way to `leftAt`, so the machine was put at `lastMatch`. */
  stopsShort?: boolean | undefined;
  /** Where a check that ran out of time goes on. */
  next?: Position | undefined;
  difference?: { position: Position; what: string } | undefined;
  /** The first frame at which a mark's picture did not match. */
  doubtedAt?: number | undefined;
  /** The first frame whose picture did not match although its RAM did. */
  drawnDifferentlyAt?: number | undefined;
}

/** The place from which a hook's code is entered. `offset` and `length` are those of the jump to it. */
export interface HookSite extends Extent {
  address: number;
  /** The address of the hook's code. */
  space: number;
  jump: Uint8Array;
  displaced: Uint8Array;
  /** The address of each displaced instruction but the first, and that of its copy. `isReturn` if a call precedes it. */
  moves: { from: number; to: number; isReturn: boolean }[];
  /** The addresses in the hook's code that its calls return to. */
  returns: number[];
  /** The session that made it. */
  by: string;
}

/** Space in a working copy that an edit has taken for a hook's code or a moved string. */
export interface Claim extends Extent {
  hook?: HookSite | undefined;
}

/** What takes a working copy to how it was before an edit, or to how it was before that edit was undone. */
export interface EditStep {
  /** Says what the edit was, such as "hook at 0xC06C". */
  label: string;
  /** The session that made the edit, or that undid it. */
  by: string;
  size: number;
  edits: RomEdit[];
  claims: Claim[];
}

/** The step that comes next is the last of each list. */
export type EditHistory = Record<"undo" | "redo", EditStep[]>;

/** A run's ROM as it has been edited. Unlike the journal's edits it can have any size, and no rewind takes it back. */
export interface StoredCopy {
  size: number;
  /** They lie over the run's own ROM. */
  edits: RomEdit[];
  savedAt: number;
  /** The session that made its edits, if one made them all. */
  by?: string | undefined;
  /** The run that its machine went on to with these edits, as a revision. */
  bootedAs?: string | undefined;
  claims?: Claim[] | undefined;
  history?: EditHistory | undefined;
  /** How it was whenever a log, a patch or a ROM was written from it, with the newest last. */
  exported?: Pick<StoredCopy, "size" | "edits">[] | undefined;
}

export interface StateSummary {
  name: string;
  /** The machine that saved it. Another machine's state of the same name is a different state. */
  savedBy: string;
  /** The session that saved it. */
  by?: string | undefined;
  /** It was saved in someone else's run, so it neither replaces nor hides a state of the game's own play. */
  inReplay?: boolean | undefined;
  savedAt: number;
  frame: number;
  sha1: string;
  core: string;
  coreVersion: string;
  /** A PNG. */
  picture: Uint8Array;
}

export interface MachineRecord {
  name: string;
  game: string;
  run: string;
  /** The session that loaded it. */
  owner: string;
  /** The highest id that a breakpoint has had on it, in any run, so that none is given twice. */
  lastBreakpointId?: number | undefined;
}

export interface Play {
  run: string;
  at: number;
  /** A PNG. */
  picture: Uint8Array;
}

export interface Mark {
  name: string;
  /** Counts up within a run. */
  serial: number;
  position: Position;
  note: string;
  /** The session that made it. */
  by: string;
  /** A PNG. */
  picture: Uint8Array;
}

/** A source line, with what it takes to find that line again once the file has been edited. */
export interface FollowedLine {
  kind: "line";
  file: string;
  line: number;
  /** The revision in which it had that number. */
  sha1: string;
  /** This is left out if the file's text was not known. */
  content?: LineInFile | undefined;
}

/** An address with a name in it, such as "update" or "hero.x". Without `length`, it has the size of what it names. */
interface FollowedName {
  kind: "name";
  address: string;
  length?: number | undefined;
}

/** A number that was given for an earlier build. `name` is what the symbols then had there. */
interface CarriedAddress {
  kind: "address";
  sha1: string;
  name?: string | undefined;
}

export interface Breakpoint {
  id: number;
  on: "write" | "read" | "pc";
  /** What it was set on, which is looked up anew in each build. `place` is then only where it was last found. */
  follows?: FollowedLine | FollowedName | CarriedAddress | undefined;
  /** The message that it prints instead of stopping. */
  log?: string | undefined;
  place: Place;
  length: number;
  condition?: string | undefined;
  /** It keeps a breakpoint on a label to that label's bank. */
  romOffset?: number | undefined;
  /** The session that set it. */
  by?: string | undefined;
  lastStop?: Stop | undefined;
}

/** Where a breakpoint stopped a run. `hit` is as a result gives it. */
export interface Stop {
  position: Position;
  hit: Record<string, unknown>;
}

/** Where a session last saw a run. */
export interface Sighting {
  position: Position;
  markSerial: number;
  /** The ports whose buttons it was the last agent to set. They come up when it ends. */
  ports?: number[] | undefined;
}

export interface Playtest {
  prompt: string;
  start: Position;
  /** The marks after this one are its notes. */
  markSerial: number;
  end?: Position;
  remark?: string;
}

/** The result of a call that changed something, committed with the change. */
export interface Receipt {
  outcome: Outcome;
  at: number;
  /** A hash of the call's tool and arguments. Receipts of storage format 1 have none. */
  fingerprint?: string | undefined;
}

/** A record that says which session made it, where that is known. */
export type Signed<Value> = Value & { by?: string | undefined };

export type ListedCheat = Signed<Pick<Cheat, "code" | "format" | "name">>;

/** A declaration of C types or constants. `file` names the header that it was read from. */
export type StoredDeclaration = Signed<Declaration>;

export interface StoredComment extends Signed<Comment> {
  id: string;
  /** The revision in which it had that place. */
  sha1: string;
  /** The label of a symbol file that it is at or after, and the ROM's byte there, which find it in another build. */
  follows?: { name: string; offset: number } | undefined;
  byte?: number | undefined;
}

/** What play showed of a ROM while it had live edits. It holds only for a ROM that has the same bytes in `edits`. */
export interface EditedLog {
  edits: { offset: number; length: number; sha1: string }[];
  log: PackedLog;
}

export interface StoredLog {
  log: PackedLog;
  /** The newest comes last. */
  edited: EditedLog[];
  /** It changes whenever the rest does. */
  stamp: string;
}

/** What the bin can hold. A run or a game leaves its other records where they are until the bin lets it go. */
export type Discarded =
  /** `replacedOn` is the machine that saved another state of its name. */
  | { kind: "state"; state: StateSummary; file: Uint8Array; replacedOn?: string | undefined }
  | { kind: "mark"; run: string; mark: Mark }
  | { kind: "playtest"; run: string; playtest: Playtest }
  /** The edited bytes that a working copy lost, and its size then. */
  | { kind: "romEdits"; run: string; edits: RomEdit[]; size: number }
  | { kind: "cheats"; cheats: ListedCheat[] }
  | { kind: "symbol"; definition: Signed<Definition> }
  | { kind: "comment"; comment: StoredComment }
  | { kind: "declarations"; declarations: StoredDeclaration[] }
  | { kind: "symbolFile"; sha1: string; file: Signed<SymbolFile> }
  | { kind: "run"; run: Run }
  | { kind: "game"; game: Game };

export interface BinItem {
  id: string;
  kind: Discarded["kind"];
  name: string;
  /** Where a state or a mark was made. */
  frame?: number | undefined;
  /** When a state was saved. */
  savedAt?: number | undefined;
  /** The start of a mark's note. */
  note?: string | undefined;
  wasPersons: boolean;
  removedAt: number;
  /** The session that removed or replaced it. */
  by: string;
  /** The run that it belongs to, which is not trimmed meanwhile. */
  run?: string | undefined;
  /** The revision that it belongs to, which it follows when the game is split. */
  sha1?: string | undefined;
  /** The size of a state that an agent saved over its own. These go early if they outgrow their share of storage. */
  spareBytes?: number | undefined;
}

/** Keys hold sizes, so that storage can be measured without reading it. */
export type KeyframeKey = [
  run: string,
  fingerprint: string,
  branch: number,
  frame: number,
  index: number,
  kind: "exact" | "light",
  size: number,
];

interface StoredHead extends Head {
  savedAt: number;
  /** The run of a newer build that has all of this one's journal, until this one is played again. */
  carriedTo?: string;
  replayCheck?: ReplayCheck | undefined;
}

interface Bytes {
  bytes: Uint8Array;
}

type StateKey = [game: string, name: string, savedBy: string];

export const roms = new Table<[sha1: string], Bytes>("rom");
export const games = new Table<[game: string], Game>("game");
export const saves = new Table<[game: string, id: string], Save>("save");
export const saveFiles = new Table<[game: string, id: string], Bytes>("saveFile");
/** The save that the next power-on starts from. */
export const currentSaves = new Table<[game: string], { id: string }>("currentSave");
export const cheatLists = new Table<[game: string], { cheats: ListedCheat[] }>("cheats");
export const states = new Table<StateKey, StateSummary>("state");
export const stateFiles = new Table<StateKey, Bytes>("stateFile");
export const plays = new Table<[game: string, by: "person" | "agent"], Play>("play");

export const definitions = new Table<[game: string, name: string], Signed<Definition>>("definition");
export const comments = new Table<[game: string, id: string], StoredComment>("comment");
export const declarationLists = new Table<[game: string], { declarations: StoredDeclaration[] }>(
  "declarations",
);
/** Another build has other addresses, so these belong to one revision. */
export const loadedSymbols = new Table<[game: string, sha1: string], { files: Signed<SymbolFile>[] }>(
  "symbols",
);

/** What was imported is kept apart from what romtab saw. Under a format's name are the imported files' own bits. */
export const codeLogs = new Table<
  [game: string, sha1: string, source: "played" | "imported" | CdlFormat],
  StoredLog
>("codeLog");

export const binItems = new Table<[game: string, id: string], BinItem>("binItem");
export const binContents = new Table<[game: string, id: string], Discarded>("binContent");

export const runs = new Table<[run: string], Run>("run");
export const heads = new Table<[run: string], StoredHead>("head");
export const eventChunks = new Table<
  [run: string, branch: number, chunk: number],
  { events: JournalEvent[] }
>("events");
/** The states and battery saves that a run's events load. */
export const blobs = new Table<[run: string, sha1: string, size: number], Bytes>("blob");
/** `fingerprint` names the booted core that a keyframe restores in. Its version is added where the run began on another. */
export const keyframes = new Table<KeyframeKey, Bytes>("keyframe");
export const thumbnails = new Table<[run: string, branch: number, frame: number], Thumbnail>("thumbnail");
export const breakpoints = new Table<[run: string, id: number], Breakpoint>("breakpoint");
export const marks = new Table<[run: string, name: string], Mark>("mark");
export const playtests = new Table<[run: string], Playtest>("playtest");
export const sightings = new Table<[run: string, session: string], Sighting>("sighting");
export const workingCopies = new Table<[run: string], StoredCopy>("workingCopy");
/** For each branch, how much of it the code/data log has taken in. */
export const loggedPlay = new Table<[run: string], { ends: Point[] }>("loggedPlay");
export const searches = new Table<[run: string], Search>("search");
export const memorySnapshots = new Table<
  [run: string, name: string],
  Signed<{ frame: number; areas: { name: string; offset: number; bytes: Uint8Array }[] }>
>("memorySnapshot");

export const machines = new Table<[name: string], MachineRecord>("machine");
export const bindings = new Table<[session: string], { machine: string }>("binding");
export const receipts = new Table<[call: string], Receipt>("receipt");
export const settings = new Table<[name: string], { value: unknown }>("setting");
/** The setting that names this library, and stays the same across reloads. */
export const STORAGE_ID = "storage";

/** The tables whose keys start with a game's id, apart from the bin's. */
export const gameTables = [
  games,
  saves,
  saveFiles,
  currentSaves,
  cheatLists,
  states,
  stateFiles,
  plays,
  definitions,
  comments,
  declarationLists,
  loadedSymbols,
  codeLogs,
] as unknown as Table<[string, ...Key], object>[];
/** The tables whose keys start with a run's id. */
export const runTables = [
  runs,
  heads,
  eventChunks,
  blobs,
  keyframes,
  thumbnails,
  breakpoints,
  marks,
  playtests,
  sightings,
  searches,
  memorySnapshots,
  workingCopies,
  loggedPlay,
] as Table<[string, ...Key], object>[];

export interface Thumbnail {
  position: Position;
  png: Uint8Array;
  /** A hash, as in `Sample`. Older thumbnails have none. */
  ram?: string | undefined;
}
