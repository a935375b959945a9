import SevenZip from "7z-wasm";
import type { NamedFile } from "../../base/named-file.ts";

/** This has a module of its own, so that the page fetches 7-Zip only when it needs it. */
export async function run7zip(archive: Uint8Array, checkSize: (size: number) => void): Promise<NamedFile[]> {
  const output: string[] = [];
  const problems: string[] = [];
  const sevenZip = await SevenZip({
    print: (line) => output.push(line),
    printErr: (line) => problems.push(line),
  });
  const { FS } = sevenZip;
  const run = (...command: string[]) => {
    // With a password given, an encrypted archive fails and does not prompt.
    sevenZip.callMain([...command, "-p-", "/archive.7z"]);
    const problem = problems.findLast((line) => line.trim() !== "");
    if (problem) throw new Error(problem.trim());
  };
  const list = (folder: string): NamedFile[] =>
    FS.readdir(`/out/${folder}`).flatMap((entry) => {
      if (entry === "." || entry === "..") return [];
      const name = folder + entry;
      const { mode } = FS.lstat(`/out/${name}`);
      if (!FS.isDir(mode) && !FS.isFile(mode)) return [];
      FS.chmod(`/out/${name}`, 0o700);
      return FS.isDir(mode) ? list(`${name}/`) : [{ name, bytes: FS.readFile(`/out/${name}`) }];
    });

  FS.writeFile("/archive.7z", archive);
  FS.mkdir("/out");
  run("l", "-slt");
  checkSize(output.reduce((sum, line) => sum + Number(/^Size = (\d+)/.exec(line)?.[1] ?? 0), 0));
  run("x", "-y", "-o/out");
  return list("");
}
