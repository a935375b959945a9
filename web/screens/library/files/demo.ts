import { siteUrl } from "../../../link/address.ts";
import { openFiles } from "./open-files.ts";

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
  // The demo still plays if its symbols or their sources cannot be fetched.
  const [rom, symbols] = await Promise.all([
    demoFile("demo.nes", "Star Catcher.nes"),
    demoSymbols().catch(() => []),
  ]);
  await openFiles([rom, ...symbols]);
}
