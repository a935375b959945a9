import { unknownName } from "../../base/errors.ts";
import type { Batch } from "../storage/database.ts";
import { type Mark, marks } from "../storage/records.ts";

/** A run's named positions, each with a note and a picture. */
export class Marks {
  static async open(run: string): Promise<Marks> {
    return new Marks(
      run,
      (await marks.values(run)).sort((a, b) => a.serial - b.serial),
    );
  }

  private constructor(
    private readonly run: string,
    /** Oldest first. */
    public all: Mark[],
  ) {}

  get lastSerial(): number {
    return this.all.at(-1)?.serial ?? 0;
  }

  named(name: string): Mark {
    const mark = this.all.find((candidate) => candidate.name === name);
    if (mark) return mark;
    throw unknownName(
      "mark",
      name,
      this.all.map((known) => known.name),
      404,
    );
  }

  /** In place of any of the same name. One with no name gets `prefix` and a number. */
  add(
    batch: Batch,
    drafts: (Omit<Mark, "name" | "serial"> & { name?: string | undefined; prefix?: string })[],
  ): Mark[] {
    const added = drafts.map(({ name, prefix = "mark", ...draft }, index) => {
      const serial = this.lastSerial + 1 + index;
      let free = `${prefix}-${serial}`;
      while (this.all.some((other) => other.name === free)) free += "'";
      return { ...draft, name: name ?? free, serial };
    });
    for (const mark of added) marks.put(batch, [this.run, mark.name], mark);
    batch.onCommit(() => {
      this.all = [...this.all.filter(({ name }) => !added.some((mark) => mark.name === name)), ...added];
    });
    return added;
  }

  remove(batch: Batch, name: string): void {
    const mark = this.named(name);
    marks.delete(batch, this.run, name);
    batch.onCommit(() => {
      this.all = this.all.filter((other) => other !== mark);
    });
  }
}
