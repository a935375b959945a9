/** Relates the source files that a build names to the editor's. */
import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Handles } from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";
import type { RemoteMachine } from "./remote-machine.ts";

const MAX_LINES = 2 ** 20;

export class Sources {
  /** This is 0 for an editor that counts lines from there. */
  firstLine = 1;
  readonly folders: string[] = [];
  /** The editor's path for each file in which it has set a breakpoint. */
  readonly paths = new Map<string, string>();
  readonly #names = new Handles<string>();
  readonly #references = new Map<string, number>();

  constructor(private readonly remote: RemoteMachine) {}

  /** Turns "main.c:61" into the editor's terms. */
  locate(position: string | undefined): { source: DebugProtocol.Source; line: number } | undefined {
    const [, file, line] = /^(.+):(\d+)$/.exec(position ?? "") ?? [];
    return file === undefined
      ? undefined
      : { source: this.#sourceOf(file), line: Number(line) - 1 + this.firstLine };
  }

  fileOf({ sourceReference, path, name }: DebugProtocol.Source): string {
    return (sourceReference ? this.#names.get(sourceReference) : (path ?? name)) ?? "";
  }

  addressOf(source: DebugProtocol.Source, line: number): string {
    return `${this.fileOf(source)}:${line + 1 - this.firstLine}`;
  }

  async textOf(source: DebugProtocol.Source): Promise<string> {
    const request = { op: "source", name: this.fileOf(source), limit: MAX_LINES };
    const { lines } = await this.remote.call<{ lines: Record<string, string> }>("symbols", request);
    return Object.values(lines).join("\n");
  }

  /** A file that is not on the disk is shown from the copy that was stored with the symbols. */
  #sourceOf(file: string): DebugProtocol.Source {
    const name = basename(file);
    const path = this.paths.get(file) ?? this.folders.map((folder) => resolve(folder, file)).find(existsSync);
    if (path !== undefined) return { name, path };
    if (!this.#references.has(file)) this.#references.set(file, this.#names.create(file));
    return { name, sourceReference: this.#references.get(file), origin: "stored with the symbols" };
  }
}
