/** Watches a ROM and its symbol files through the File System Access API, with no relay. */

import { messageOf } from "../../../worker/base/errors.ts";
import { type BuilderAccess, NO_BUILDER } from "../../../worker/base/protocol/builder.ts";
import { Batch, Table } from "../../../worker/engine/storage/database.ts";
import { SOURCE_FILE, SYMBOL_FILE } from "../../../worker/formats/symbols/file-names.ts";
import { markUnwatched, type Project, updateProject } from "../../../worker/workspace/projects.ts";
import { turnTo } from "../../actions/commands.ts";
import { callTool } from "../../tab/person.ts";
import { owner } from "../../tab/tab.ts";
import { say } from "../../ui/toasts.tsx";
import { hasLostMachine } from "./use-project.ts";

/** The files are polled this often, and reloaded once they are the same in two polls in a row. */
const POLL_MS = 150;

type Handles = FileSystemFileHandle[];

const storedHandles = new Table<[project: string], { handles: Handles }>("watchedFiles");
/** The files that are watched for each project. A polling loop ends when its entry is removed or replaced. */
const followed = new Map<string, Handles>();

/** Reads the files that exist, because a build may delete a file before it writes the new one. */
async function readHandles(handles: Handles): Promise<File[]> {
  const found = await Promise.allSettled(handles.map((handle) => handle.getFile()));
  return found.flatMap((result) => (result.status === "fulfilled" ? result.value : []));
}

function stampOf(files: File[]): string {
  return JSON.stringify(files.map(({ name, size, lastModified }) => [name, size, lastModified]));
}

function isRom({ name }: { name: string }): boolean {
  return !SYMBOL_FILE.test(name) && !SOURCE_FILE.test(name);
}

async function follow(id: string, handles: Handles, loaded: File[]): Promise<void> {
  const startedUnder = owner.peek();
  followed.set(id, handles);
  let [taken, last] = [stampOf(loaded), ""];
  while (followed.get(id) === handles && owner.peek() === startedUnder) {
    const files = await readHandles(handles);
    const stamp = stampOf(files);
    if (stamp === last && stamp !== taken && files.some(isRom)) {
      taken = stamp;
      await callBuild({ op: "reload" }, handles, files, id).catch((error) =>
        say(`The game was not reloaded. ${messageOf(error)}`),
      );
    }
    last = stamp;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

function callBuild(args: Record<string, unknown>, handles: Handles, files: File[], watch?: string) {
  const builder: BuilderAccess = async (request) => {
    if (request.op === "locate")
      return { ok: true, value: { path: request.path, kind: "rom", keeper: "page" } };
    if (request.op === "watch") {
      await Batch.of((batch) => storedHandles.put(batch, [request.id], { handles }));
      void follow(request.id, handles, files);
    } else if (request.op === "unwatch") {
      followed.delete(request.id);
      await Batch.of((batch) => storedHandles.delete(batch, request.id));
    } else return NO_BUILDER;
    return { ok: true, value: null };
  };
  return callTool<{ machine: string; changed?: boolean }>("build", args, { files, builder, watch });
}

async function watch(handles: Handles, machine?: string) {
  const [rom, ...others] = handles.filter(isRom);
  if (!rom || others.length > 0) throw new Error("Choose one ROM, with its symbol files if it has any.");
  const files = await readHandles(handles);
  if (!files.some(isRom)) throw new Error(`"${rom.name}" has been moved or deleted.`);
  return callBuild({ op: "watch", path: rom.name, machine }, handles, files);
}

export async function watchPicked(handles: Handles, machine?: string): Promise<void> {
  const loaded = await watch(handles, machine);
  if (loaded.changed === undefined || machine === undefined) await turnTo(loaded.machine);
  say("Watching. When the ROM changes, the game goes on from the same frame.");
}

export async function unwatchPicked({ path, machine }: Project): Promise<void> {
  await callBuild({ op: "unwatch", path, machine }, [], []);
}

/** A browser asks for permission again only on a click, so pass `mayAsk` only from one. */
export async function resume(project: Project, { mayAsk = false } = {}): Promise<void> {
  const { handles } = (await storedHandles.get(project.id)) ?? {};
  if (!handles || hasLostMachine(project)) return void (await markUnwatched(project));
  try {
    for (const handle of handles) {
      if ((await (mayAsk ? handle.requestPermission() : handle.queryPermission())) !== "granted")
        throw new Error(`The browser needs your permission to read "${handle.name}" again.`);
    }
    await watch(handles, project.machine);
  } catch (error) {
    if (followed.get(project.id) !== handles)
      await updateProject(project, () => ({ stalled: messageOf(error) }));
  }
}
