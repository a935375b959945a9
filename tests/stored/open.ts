/** Opens each form in which a library was stored, and asks it the questions. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "@msgpack/msgpack";
import { gunzipSync } from "fflate";
import { createStore, setMany } from "idb-keyval";
import { answersTo, OF_BACKUP, OF_HARDWARE_RUN, OF_LIBRARY, ofFiles } from "./questions.ts";

export const folderOf = (format) => join(import.meta.dirname, `format-${format}`);

export function recordsOf(format) {
  return decode(gunzipSync(readFileSync(join(folderOf(format), "indexeddb.msgpack.gz"))));
}

export async function openStored(tab, format) {
  const folder = folderOf(format);
  for (const name of readdirSync(folder))
    tab.disk.set(name, new Uint8Array(readFileSync(join(folder, name))));
  const call = tab.session("agent");
  await tab.wipe();
  await setMany(recordsOf(format), createStore("romtab", "records"));
  await tab.reload();
  const library = await answersTo(OF_LIBRARY, call);
  await tab.wipe();
  const backup = await answersTo(OF_BACKUP, call);
  await tab.wipe();
  const files = await answersTo(ofFiles(readFileSync(join(folder, "link.txt"), "utf8")), call);
  const hardware = format > 1 ? await answersTo(OF_HARDWARE_RUN, call) : undefined;
  return { library, backup, files, hardware };
}
