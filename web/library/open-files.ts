/** Does with each file what a person who opens it expects. */
import { messageOf } from "../../worker/calls/errors.ts";
import { siteUrl } from "../link/address.ts";
import { play } from "../play/commands.ts";
import { focus, focused } from "../play/focus.ts";
import { counted } from "../shell/format.ts";
import { say } from "../shell/toasts.tsx";
import { view } from "../shell/view.ts";
import { callTool, currentRoom } from "../tab/person.ts";
import { openRun } from "../timeline/open-run.tsx";
import type { Kind, Sorted } from "./sort-files.ts";
import { askToPersist } from "./storage.ts";

const MAX_REPORTED = 3;

interface Started {
  machine: string;
  notes?: string[];
  symbolFiles?: string[];
}

/** Calls `loadMedia`, and hands the machine to the person. Returns the names of the symbol files that it took. */
async function loadGame(args: Record<string, unknown>, files: File[]): Promise<string[]> {
  const { machine, notes = [], symbolFiles = [] } = await callTool<Started>("loadMedia", args, { files });
  await turnTo(machine);
  // The rest tell an agent about its own arguments.
  const news = notes.filter((note) => !note.includes('"blankSave"'));
  if (news.length > 0) say(news.join(" "));
  askToPersist();
  return symbolFiles;
}

export async function startGame(args: Record<string, unknown>, files: File[] = []): Promise<void> {
  await loadGame(args, files);
}

export async function turnTo(machine: string): Promise<void> {
  focus(machine);
  view.value = "play";
  const slot = currentRoom().roster.named(machine);
  if (slot) await play(slot);
}

async function useFile(tool: string, op: string, file: File, done: string): Promise<void> {
  const args = { op, path: file.name, machine: focused.value?.name };
  const { notes = [] } = await callTool<{ notes?: string[] }>(tool, args, { files: [file] });
  say([done, ...notes].join(" "));
}

function forGame(file: File): File {
  if (focused.value) return file;
  throw new Error(`"${file.name}" belongs to a game. Open the game first.`);
}

export async function openSymbols(file: File, sources: File[], machine = focused.value?.name): Promise<void> {
  const args = { op: "load", path: file.name, machine };
  const { count, notes } = await callTool<{ count: number; notes: string[] }>("symbols", args, {
    files: [file, ...sources],
  });
  say([`Loaded ${counted(count, "name")}.`, ...notes].join(" "));
}

type StandingAlone = Exclude<Kind, "rom" | "patch" | "symbols" | "source">;

export const OPENERS: Record<StandingAlone, (file: File) => Promise<void>> = {
  state: (file) => useFile("state", "import", forGame(file), "Loaded the state."),
  battery: (file) =>
    useFile("state", "importSram", forGame(file), "Imported the save. Most games read it after a reset."),
  run: (file) => openRun({ file }),
  async cheats(file) {
    await (await import("../panels/cheats/import-cheats.ts")).importCheats(
      forGame(file),
      focused.value?.name,
    );
  },
  async backup(file) {
    await useFile("library", "restore", file, "Restored the backup.");
    view.value = "library";
    askToPersist();
  },
};

async function shelveAll(roms: File[], failures: string[]): Promise<void> {
  view.value = "library";
  let added = 0;
  for (const file of roms) {
    await callTool("library", { op: "add", path: file.name }, { files: [file] }).then(
      () => added++,
      (error) => failures.push(`${file.name}: ${messageOf(error)}`),
    );
  }
  say(`Added ${counted(added, "ROM")} to the library.`);
  askToPersist();
}

async function openSorted(sorted: Sorted[], failures: string[]): Promise<void> {
  const ofKind = (wanted: Kind) => sorted.filter(({ kind }) => kind === wanted).map(({ file }) => file);
  const [roms, patches] = [ofKind("rom"), ofKind("patch")];
  // Among many ROMs there is no telling which one a save or a patch is for.
  if (roms.length > 1) return shelveAll(roms, failures);
  const [rom] = roms;
  const [symbols, sources] = [ofKind("symbols"), ofKind("source")];
  let taken: string[] = [];
  if (rom || patches[0]) {
    const source = rom ? { path: rom.name } : { rom: forGame(patches[0] as File) && focused.value?.run.sha1 };
    const files = [...roms, ...patches, ...symbols, ...sources];
    taken = await loadGame({ ...source, patches: patches.map(({ name }) => name) }, files);
  }
  for (const file of symbols.filter(({ name }) => !taken.includes(name.split("/").at(-1) ?? name)))
    await openSymbols(forGame(file), sources).catch((error) => failures.push(messageOf(error)));
  for (const { kind, file } of sorted) if (kind in OPENERS) await OPENERS[kind as StandingAlone](file);
}

export async function openFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  currentRoom();
  const { sorted, failures } = await (await import("./sort-files.ts")).sortFiles(files);
  if (failures.length === 0 && sorted.every(({ kind }) => kind === "source"))
    throw new Error("None of those files is a ROM that romtab knows.");
  await openSorted(sorted, failures);
  const more =
    failures.length > MAX_REPORTED ? ` ${failures.length - MAX_REPORTED} more were left out too.` : "";
  if (failures.length > 0) throw new Error(failures.slice(0, MAX_REPORTED).join(" ") + more);
}

async function demoFile(path: string, name = path): Promise<File> {
  const response = await fetch(new URL(`demo/${path}`, siteUrl));
  if (!response.ok) throw new Error(`The demo could not be fetched (status ${response.status}).`);
  return new File([await response.blob()], name);
}

async function demoSymbols(): Promise<File[]> {
  const symbols = await demoFile("demo.dbg", "Star Catcher.dbg");
  const named = [...(await symbols.text()).matchAll(/^file\t.*?name="(.+?)"/gm)];
  return [symbols, ...(await Promise.all(named.map(([, name = ""]) => demoFile(name))).catch(() => []))];
}

export async function openDemo(): Promise<void> {
  // The game plays without its symbols, or their sources, where those cannot be fetched.
  const [rom, symbols] = await Promise.all([
    demoFile("demo.nes", "Star Catcher.nes"),
    demoSymbols().catch(() => []),
  ]);
  await openFiles([rom, ...symbols]);
}
