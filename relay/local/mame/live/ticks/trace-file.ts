import type { TickRecord, TickTraceHeader } from "../../../../../worker/base/protocol/tick-trace.ts";
import type { Gate } from "../../../files/gate.ts";
import type { PartialFile } from "../../../files/partial-file.ts";

/** A trace that is being written. It gets its name only when kept, so a failed call spoils no earlier trace. */
export class TraceFile {
  private constructor(
    private readonly gate: Gate,
    private readonly partial: PartialFile,
  ) {}

  static async create(gate: Gate, path: string, header: TickTraceHeader): Promise<TraceFile> {
    const partial = await gate.begin(path);
    await partial.append(Buffer.from(`${JSON.stringify(header)}\n`));
    return new TraceFile(gate, partial);
  }

  get path(): string {
    return this.partial.path;
  }

  async append(ticks: TickRecord[]): Promise<void> {
    const lines = ticks.map(({ index, frame, inputs, registers, hex }) => {
      const tick = { index, frame, inputs: sorted(inputs), registers: sorted(registers), hex };
      return `${JSON.stringify(tick)}\n`;
    });
    await this.partial.append(Buffer.from(lines.join("")));
  }

  async close(isKept: boolean): Promise<void> {
    await (isKept ? this.gate.finish(this.partial) : this.partial.discard());
  }
}

/** Sorts the keys, so that the same run always gives the same file. */
function sorted(values: Record<string, number>): Record<string, number> {
  return Object.fromEntries(Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1)));
}
