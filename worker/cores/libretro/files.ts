interface OpenFile {
  fd: number;
  path: string;
  flags: number;
  position: number;
}

/** The part of Emscripten's file system that the host uses. */
export interface EmscriptenFs {
  streams: (OpenFile | null | undefined)[];
  mkdir(path: string): void;
  chdir(path: string): void;
  mkdirTree(path: string): void;
  readdir(path: string): string[];
  stat(path: string): { mode: number; mtime: Date };
  isDir(mode: number): boolean;
  readFile(path: string): Uint8Array;
  writeFile(path: string, bytes: Uint8Array): void;
  utime(path: string, accessed: number, modified: number): void;
  unlink(path: string): void;
  open(path: string, flags: number): OpenFile;
  close(file: OpenFile): void;
}

/** The file system lives outside the heap, and a disk image is read and written as its game runs. */
export interface FileState {
  open: OpenFile[];
  /** The files written since boot, by path. */
  written: Record<string, Uint8Array>;
}

const STANDARD_STREAMS = 3;
/** Marks a file that is as it was at boot. Any write by the core moves the time on. */
const UNTOUCHED = 0;

/** Saves and restores what a core has done to its files since this was constructed. */
export class GameFiles {
  readonly #atBoot: Map<string, Uint8Array>;

  constructor(private readonly fs: EmscriptenFs) {
    this.#atBoot = new Map(this.#list().map((path) => [path, fs.readFile(path)]));
    for (const path of this.#atBoot.keys()) fs.utime(path, UNTOUCHED, UNTOUCHED);
  }

  capture(): FileState {
    return {
      open: this.#open().map(({ fd, path, flags, position }) => ({ fd, path, flags, position })),
      written: Object.fromEntries(this.#written().map((path) => [path, this.fs.readFile(path)])),
    };
  }

  restore(state: FileState): void {
    const { fs } = this;
    for (const file of this.#open()) fs.close(file);
    for (const path of this.#written()) fs.unlink(path);
    const present = this.#list();
    for (const [path, bytes] of this.#atBoot) {
      if (present.includes(path)) continue;
      fs.writeFile(path, bytes);
      fs.utime(path, UNTOUCHED, UNTOUCHED);
    }
    for (const [path, bytes] of Object.entries(state.written)) {
      fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      fs.writeFile(path, bytes);
    }
    // The heap holds descriptors by number, so each file goes back under the one that it had.
    const reopened = state.open.map(({ path, flags }) => fs.open(path, flags));
    for (const file of reopened) fs.streams[file.fd] = null;
    for (const [index, file] of reopened.entries()) {
      Object.assign(file, state.open[index]);
      fs.streams[file.fd] = file;
    }
  }

  #open(): OpenFile[] {
    return this.fs.streams.slice(STANDARD_STREAMS).filter((file) => !!file);
  }

  #written(): string[] {
    return this.#list().filter((path) => this.fs.stat(path).mtime.getTime() !== UNTOUCHED);
  }

  #list(directory = GAME_DIRECTORY): string[] {
    return this.fs.readdir(directory).flatMap((name) => {
      if (name === "." || name === "..") return [];
      const path = `${directory}/${name}`;
      return this.fs.isDir(this.fs.stat(path).mode) ? this.#list(path) : [path];
    });
  }
}

export const GAME_DIRECTORY = "/game";
