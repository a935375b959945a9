import { type FileHandle, mkdir, open, rename, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { nanoid } from "nanoid";
import { CallError, messageOf } from "../../../../worker/calls/errors.ts";
import type { TickRecord, TickTraceHeader } from "../../../../worker/protocol/tick-trace.ts";

/** A trace on its way to disk. It takes its name only when kept, so that a failed call spoils no earlier one. */
export class TraceFile {
  private constructor(
    readonly path: string,
    private readonly partial: string,
    private readonly file: FileHandle,
  ) {}

  static async create(path: string, header: TickTraceHeader): Promise<TraceFile> {
    const partial = `${path}.${nanoid(6)}.partial`;
    try {
      if ((await stat(path).catch(() => undefined))?.isFile() === false) throw new Error("it is not a file");
      await mkdir(dirname(path), { recursive: true });
      const file = await open(partial, "ax");
      await file.appendFile(`${JSON.stringify(header)}\n`);
      return new TraceFile(path, partial, file);
    } catch (error) {
      throw new CallError(`Cannot write ${path}: ${messageOf(error)}. Give another "path".`);
    }
  }

  async append(ticks: TickRecord[]): Promise<void> {
    const lines = ticks.map(({ index, frame, inputs, registers, hex }) =>
      JSON.stringify({ index, frame, inputs: sorted(inputs), registers: sorted(registers), hex }).concat(
        "\n",
      ),
    );
    await this.file.appendFile(lines.join(""));
  }

  async close(isKept: boolean): Promise<void> {
    await this.file.close();
    await (isKept ? rename(this.partial, this.path) : rm(this.partial));
  }
}

/** So that the same run gives the same file. */
function sorted(values: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));
}
