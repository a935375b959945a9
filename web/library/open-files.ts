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

/** Calls `loadMedia`, and hands the machine to the person. */
export async function startGame(args: Record<string, unknown>, files: File[] = []): Promise<void> {
  const { machine, notes = [] } = await callTool<{ machine: string; notes?: string[] }>("loadMedia", args, {
    files,
  });
  await turnTo(machine);
  // The rest tell an agent about its own arguments.
  const news = notes.filter((note) => !note.includes('"blankSave"'));
  if (news.length > 0) say(news.join(" "));
  askToPersist();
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

export const OPENERS: Record<Exclude<Kind, "rom" | "patch">, (file: File) => Promise<void>> = {
  state: (file) => useFile("state", "import", forGame(file), "Loaded the state."),
  battery: (file) =>
    useFile("state", "importSram", forGame(file), "Imported the save. Most games read it after a reset."),
  run: (file) => openRun({ file }),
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
  if (rom || patches[0]) {
    const source = rom ? { path: rom.name } : { rom: forGame(patches[0] as File) && focused.value?.run.sha1 };
    await startGame({ ...source, patches: patches.map(({ name }) => name) }, [...roms, ...patches]);
  }
  for (const { kind, file } of sorted) if (kind !== "rom" && kind !== "patch") await OPENERS[kind](file);
}

export async function openFiles(files: File[]): Promise<void> {
  if (files.length === 0) return;
  currentRoom();
  const { sorted, failures } = await (await import("./sort-files.ts")).sortFiles(files);
  if (sorted.length + failures.length === 0)
    throw new Error("None of those files is a ROM that romtab knows.");
  await openSorted(sorted, failures);
  const more =
    failures.length > MAX_REPORTED ? ` ${failures.length - MAX_REPORTED} more were left out too.` : "";
  if (failures.length > 0) throw new Error(failures.slice(0, MAX_REPORTED).join(" ") + more);
}

export async function openDemo(): Promise<void> {
  const response = await fetch(new URL("demo/demo.nes", siteUrl));
  await openFiles([new File([await response.blob()], "Star Catcher.nes")]);
}
