/** Relates the source files that a build names to the editor's. */
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { Handles } from "@vscode/debugadapter";
import type { DebugProtocol } from "@vscode/debugprotocol";
import { findLine, lineInFile } from "../../../worker/base/edited-lines.ts";
import { splitFileAndLine } from "../../../worker/base/protocol/code-location.ts";
import { textOf } from "../../../worker/base/text.ts";
import type { RemoteMachine } from "./remote-machine.ts";

const ALL = 2 ** 20;

export function linesOnDisk(path: string | undefined): Promise<string[] | undefined> | undefined {
  if (path === undefined) return undefined;
  return readFile(path).then(
    (bytes) => textOf(bytes).split(/\r\n?|\n/),
    () => undefined,
  );
}

/** Gives a line's number in another version of its file, or the same number if either text is not known. */
export function sameLineIn(
  to: string[] | undefined,
  from: string[] | undefined,
  line: number,
): number | undefined {
  const known = from && lineInFile(from, line - 1);
  if (!to || !known) return line;
  const index = findLine(known, line - 1, to);
  return index === undefined ? undefined : index + 1;
}

export class Sources {
  /** This is 0 for an editor that counts lines from there. */
  firstLine = 1;
  readonly folders: string[] = [];
  /** The editor's path for each file in which it has set a breakpoint. */
  readonly paths = new Map<string, string>();
  hasLines = false;
  #withoutText: string[] = [];
  readonly #names = new Handles<string>();
  readonly #references = new Map<string, number>();

  constructor(private readonly remote: RemoteMachine) {}

  /** Anyone can load other symbols, so this is done before each use of the list of files. */
  async refresh(): Promise<void> {
    const listed = await this.remote.call<Record<"files" | "withoutText", string[]>>("symbols", {
      op: "source",
      limit: ALL,
    });
    [this.hasLines, this.#withoutText] = [listed.files.length > 0, listed.withoutText];
  }

  /** Turns "main.c:61" into the editor's terms. */
  locate(position: string | undefined): { source: DebugProtocol.Source; line: number } | undefined {
    const place = splitFileAndLine(position);
    return place && { source: this.#sourceOf(place.file), line: place.line - 1 + this.firstLine };
  }

  fileOf({ sourceReference, path, name }: DebugProtocol.Source): string {
    return (sourceReference ? this.#names.get(sourceReference) : (path ?? name)) ?? "";
  }

  /** Gives a file as it was when the game was built. */
  async builtLines(file: string): Promise<string[]> {
    const request = { op: "source", name: file, limit: ALL };
    return Object.values(
      (await this.remote.call<{ lines: Record<string, string> }>("symbols", request)).lines,
    );
  }

  /** A file that is not on the disk is shown from the copy that was stored with the symbols, if there is one. */
  #sourceOf(file: string): DebugProtocol.Source {
    const name = basename(file);
    const path = this.paths.get(file) ?? this.folders.map((folder) => resolve(folder, file)).find(existsSync);
    if (path !== undefined) return { name, path };
    if (this.#withoutText.includes(file))
      return { name, presentationHint: "deemphasize", origin: "not found" };
    if (!this.#references.has(file)) this.#references.set(file, this.#names.create(file));
    return { name, sourceReference: this.#references.get(file), origin: "stored with the symbols" };
  }
}
