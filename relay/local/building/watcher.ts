/** Watches a project for saved files, and ignores the files that editors and builds make along the way. */
import { createHash } from "node:crypto";
import { once } from "node:events";
import type { Stats } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, parse, relative, sep } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import type { ProjectPath } from "../../../worker/base/protocol/builder.ts";
import { SYMBOL_FILE } from "../../../worker/formats/symbols/file-names.ts";
import { couldBeRom } from "./project/made-rom.ts";

/** How long a file's size must stay the same before it is read. A linker writes in bursts, and an editor at once. */
const SETTLE_MS = { rom: 100, sources: 10 };
const MAX_DEPTH = 8;
/** A file that has changed during this many builds in a row is one that the build writes. */
const OUTPUT_STREAK = 4;

const EDITOR_FILE = /^[.#]|~$|\.(swp|swx|tmp|bak)$|^4913$/i;
const OUTPUT_FOLDER = /^(build|obj|out|dist|node_modules)$/i;
const OUTPUT_FILE = /\.(o|d|rel|lst|rst|map|ihx|lk|adb|log)$/i;
/** A ROM may have this extension, but a game's data more often does. */
const DATA_FILE = /\.bin$/i;

function isNoSource(folder: string, path: string): boolean {
  const parts = relative(folder, path).split(sep);
  return (
    parts.some((part) => EDITOR_FILE.test(part) || OUTPUT_FOLDER.test(part)) ||
    OUTPUT_FILE.test(path) ||
    (couldBeRom(path) && !DATA_FILE.test(path)) ||
    SYMBOL_FILE.test(path)
  );
}

function isOfRom(rom: string, path: string): boolean {
  if (path === rom) return true;
  const isBeside = dirname(path) === dirname(rom) && basename(path).startsWith(`${parse(rom).name}.`);
  return isBeside && SYMBOL_FILE.test(path);
}

function digestOf(path: string): Promise<string> {
  return readFile(path).then(
    (bytes) => createHash("sha1").update(bytes).digest("hex"),
    () => "gone",
  );
}

export class Watcher {
  readonly ready: Promise<unknown>;
  readonly #files: FSWatcher;
  readonly #closing = new AbortController();
  readonly #digests = new Map<string, string>();
  readonly #streaks = new Map<string, number>();
  #lastReload = { from: 0, to: 0 };
  #isReloading = false;
  #isDue = false;

  constructor(
    private readonly target: ProjectPath & { folder: string },
    private readonly reload: () => Promise<unknown>,
  ) {
    const { kind, path: rom, folder } = target;
    // The parent folder is watched, because `make clean` may remove the ROM's own.
    const root = kind === "rom" ? dirname(folder) : folder;
    const isNoise = (path: string) =>
      kind === "rom" ? path !== folder && !isOfRom(rom, path) : isNoSource(folder, path);
    this.#files = watch(root, {
      ignored: (path) => path !== root && isNoise(path),
      ignoreInitial: true,
      ignorePermissionErrors: true,
      depth: MAX_DEPTH,
      awaitWriteFinish: { stabilityThreshold: SETTLE_MS[kind], pollInterval: SETTLE_MS[kind] / 2 },
    });
    this.ready = once(this.#files, "ready", { signal: this.#closing.signal });
    this.#files.on("error", (error) => console.error(`romtab: while watching ${root}: ${error}`));
    for (const event of ["add", "change"] as const)
      this.#files.on(event, (path, stats) => void this.#saw(path, stats));
    // A deleted ROM is ignored, because it is about to be built again.
    if (kind === "sources") this.#files.on("unlink", (path) => void this.#saw(path));
  }

  close(): Promise<void> {
    this.#isDue = false;
    this.#closing.abort();
    return this.#files.close();
  }

  async #saw(path: string, stats?: Stats): Promise<void> {
    if (this.target.kind === "sources" && !(await this.#isEdit(path, stats?.mtimeMs ?? Date.now()))) return;
    this.#isDue = !this.#closing.signal.aborted;
    if (this.#isReloading) return;
    this.#isReloading = true;
    while (this.#isDue) {
      this.#isDue = false;
      this.#lastReload = { from: Date.now(), to: Number.POSITIVE_INFINITY };
      await this.reload();
      this.#lastReload.to = Date.now();
    }
    this.#isReloading = false;
  }

  /** Whether a person changed the file. A Makefile that generates a source on every run would otherwise loop. */
  async #isEdit(path: string, modifiedAt: number): Promise<boolean> {
    const { from, to } = this.#lastReload;
    const streak = modifiedAt >= from && modifiedAt <= to ? (this.#streaks.get(path) ?? 0) + 1 : 0;
    this.#streaks.set(path, streak);
    const digest = await digestOf(path);
    const isSame = digest === this.#digests.get(path);
    this.#digests.set(path, digest);
    return !isSame && streak < OUTPUT_STREAK;
  }
}
