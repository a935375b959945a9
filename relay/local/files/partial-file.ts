import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { type FileHandle, mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { nanoid } from "nanoid";
import { followLinks } from "./disk-file.ts";
import { naming } from "./failures.ts";

const PARTIAL = /^\.romtab-(\d+)-[\w-]{8}\.partial$/;

const unfinished = new Set<string>();
process.once("exit", () => {
  for (const partial of unfinished) rmSync(partial, { force: true });
});

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/**
 * A file that is being written. It has a temporary name until it is whole, so that a failure spoils no earlier file.
 */
export class PartialFile {
  size = 0;
  readonly #hash = createHash("sha1");

  private constructor(
    /** The path as the caller spelt it, made absolute. */
    readonly path: string,
    /** The same path with its links followed. */
    readonly target: string,
    private readonly partial: string,
    private readonly file: FileHandle,
  ) {}

  static create(path: string): Promise<PartialFile> {
    return naming("write", path, async () => {
      const target = await followLinks(path);
      await mkdir(dirname(target), { recursive: true });
      const partial = join(dirname(target), `.romtab-${process.pid}-${nanoid(8)}.partial`);
      const file = await open(partial, "ax");
      unfinished.add(partial);
      return new PartialFile(path, target, partial, file);
    });
  }

  get sha1(): string {
    return this.#hash.copy().digest("hex");
  }

  append(bytes: Uint8Array): Promise<void> {
    this.size += bytes.length;
    this.#hash.update(bytes);
    return naming("write", this.path, () => this.file.appendFile(bytes));
  }

  flush(): Promise<void> {
    return naming("write", this.path, () => this.file.sync());
  }

  /** Gives the file its real name, which only the gate may do. `mode` is that of the file which it replaces. */
  publish(mode: number | undefined): Promise<void> {
    return naming("write", this.path, async () => {
      // Some file systems have no modes.
      if (mode !== undefined) await this.file.chmod(mode).catch(() => {});
      await this.file.close();
      await rename(this.partial, this.target);
      unfinished.delete(this.partial);
    });
  }

  /** Does nothing once the file is published. */
  async discard(): Promise<void> {
    if (!unfinished.has(this.partial)) return;
    await this.file.close().catch(() => {});
    await rm(this.partial, { force: true });
    unfinished.delete(this.partial);
  }

  /** Removes the partial files that killed processes left in this file's folder. */
  async sweepFolder(): Promise<void> {
    const folder = dirname(this.target);
    for (const name of await readdir(folder).catch(() => [])) {
      const pid = PARTIAL.exec(name)?.[1];
      if (pid && !isRunning(Number(pid))) await rm(join(folder, name)).catch(() => {});
    }
  }
}
