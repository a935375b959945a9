/**
 * The one gate for files. romtab replaces a file only if it wrote that file, as the same sort of file, and it is
 * unchanged since, or if the call says "overwrite". It never replaces a loaded ROM that it did not make.
 * `docs/reference/files.md` has the rules in full.
 */
import { createHash } from "node:crypto";
import { mkdir, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { holds } from "../../../worker/base/bytes.ts";
import { CallError } from "../../../worker/base/errors.ts";
import type { FileOutput } from "../../../worker/base/protocol/wire.ts";
import { Queue } from "../../../worker/base/queue.ts";
import { type DiskFile, findFile, followLinks } from "./disk-file.ts";
import { naming } from "./failures.ts";
import { lastWritten, recordWritten } from "./ledger.ts";
import type { RomTest } from "./loaded-roms.ts";
import { PartialFile } from "./partial-file.ts";

export interface GateOptions {
  overwrite?: boolean | undefined;
  isLoadedRom?: RomTest | undefined;
  /** The kind of file that the call writes. A file that romtab wrote as another kind is not replaced by it. */
  kind?: string | undefined;
  /** How this caller spells the "overwrite" option, for use in refusals. */
  overwriteSpelling?: string;
}

/** `sha1` is absent while the bytes are not known yet. */
type PlannedWrite = Omit<FileOutput, "bytes"> & { sha1?: string; isPicture?: boolean };

interface ApprovedWrite {
  present: DiskFile | undefined;
  /** The file holds these bytes already. */
  isSame: boolean;
  /**
   * Whether the file will count as romtab's. An edit of someone's file, or a write that changes nothing, leaves it
   * theirs.
   */
  isClaimed: boolean;
  kind: string | undefined;
}

const ANY_WRITE_BIT = 0o222;

/** Writes are queued, so that a file and its entry in the ledger change together. */
const writeQueue = new Queue();

/** Checks and carries out one call's writes. Every path that it takes is absolute. */
export class Gate {
  constructor(private readonly options: GateOptions = {}) {}

  /** Throws the refusal that a write would get, for a caller that has long work to do first. */
  async check(path: string): Promise<void> {
    await writeQueue.run(() => this.#approve({ path }));
  }

  /** Writes all of the files in their order, or none if any is refused. */
  write(outputs: FileOutput[]): Promise<void> {
    return writeQueue.run(async () => {
      const planned = [];
      for (const { bytes, ...output } of outputs) {
        const sha1 = createHash("sha1").update(bytes).digest("hex");
        const approved = await this.#approve({ ...output, sha1, isPicture: holds(bytes, 1, "PNG") });
        planned.push({ path: output.path, bytes, sha1, ...approved });
      }
      const partials: [PartialFile, ApprovedWrite][] = [];
      try {
        // All are written under temporary names first, so that a full disk or a refusal shows before any is replaced.
        for (const plan of planned.filter(({ isSame }) => !isSame)) {
          const partial = await PartialFile.create(plan.path);
          partials.push([partial, plan]);
          await partial.append(plan.bytes);
          await partial.flush();
        }
        for (const [partial, approved] of partials) await publish(partial, approved);
      } finally {
        for (const [partial] of partials) await partial.discard();
      }
      for (const { present, sha1, isSame, isClaimed, kind } of planned)
        if (present && isSame && isClaimed) await recordWritten(present.path, { sha1, kind });
    });
  }

  /** Starts a file that is written in pieces. Give it to `finish`, or discard it. */
  async begin(path: string): Promise<PartialFile> {
    await this.check(path);
    const partial = await PartialFile.create(path);
    await partial.sweepFolder();
    return partial;
  }

  /** Checks the path again before publishing, because a file may have appeared or changed there in the meantime. */
  async finish(partial: PartialFile): Promise<void> {
    try {
      await partial.flush();
      await writeQueue.run(async () => {
        const approved = await this.#approve({ path: partial.target, sha1: partial.sha1 });
        if (!approved.isSame || approved.isClaimed) await publish(partial, approved);
      });
    } finally {
      await partial.discard();
    }
  }

  /** Lets another program write `path` during `run`. What it leaves there counts as romtab's. */
  async lend<Result>(path: string, run: () => Promise<Result>): Promise<Result> {
    // Writing to a device such as /dev/null replaces nothing.
    if ((await stat(path).catch(() => undefined))?.isCharacterDevice()) return run();
    const { present } = await writeQueue.run(() => this.#approve({ path }));
    await naming("write", path, async () => mkdir(dirname(await followLinks(path)), { recursive: true }));
    try {
      return await run();
    } finally {
      const left = await findFile(path).catch(() => undefined);
      if (left && left.stamp !== present?.stamp) await recordWritten(left.path, { sha1: await left.sha1() });
    }
  }

  /** Deletes a file that this gate would replace, and leaves any other. */
  async remove(path: string): Promise<void> {
    await writeQueue.run(async () => {
      if (await this.#approve({ path }).catch(() => undefined)) await rm(path, { force: true });
    });
  }

  #approve({ path, sha1, isRom, isPicture, editOf }: PlannedWrite): Promise<ApprovedWrite> {
    const { overwrite = false, isLoadedRom, overwriteSpelling = '"overwrite": true' } = this.options;
    const refusal = (why: string) =>
      new CallError(`${why}, so nothing was written. Give another path, or ${overwriteSpelling}`, 409);
    return naming("write", path, async () => {
      const present = await findFile(path);
      const kind = isPicture ? "a picture" : this.options.kind;
      if (!present) return { present, isSame: false, isClaimed: true, kind };
      const written = await lastWritten(present.path);
      const own = written !== undefined && written.sha1 === (await present.sha1());
      if (sha1 !== undefined && sha1 === (await present.sha1()))
        return {
          present,
          isSame: true,
          isClaimed: own || (overwrite && !(await isLoadedRom?.(present))),
          kind,
        };
      const isEdit = editOf === present.stamp;
      if (!isEdit && !(own && (isRom || overwrite)) && (await isLoadedRom?.(present))) {
        if (own) throw refusal("it is a loaded ROM");
        throw new CallError(
          `it is a loaded ROM, which romtab never replaces, even with ${overwriteSpelling}. Give another path, or move that file away`,
          409,
        );
      }
      if (!overwrite && !isEdit && !own)
        throw refusal(
          written ? "it has changed since romtab wrote it" : "it exists and romtab did not write it",
        );
      if (!overwrite && !isEdit && kind !== undefined && (written?.kind ?? kind) !== kind)
        throw refusal(`romtab wrote it as ${written?.kind}, and this is ${kind}`);
      if (!overwrite && !(present.mode & ANY_WRITE_BIT)) throw refusal("it is read-only");
      return { present, isSame: false, isClaimed: own || !isEdit, kind: isEdit ? written?.kind : kind };
    });
  }
}

async function publish(partial: PartialFile, { present, isClaimed, kind }: ApprovedWrite): Promise<void> {
  await partial.publish(present?.mode);
  // On a disk that ignores case, only the file itself can tell how its name is spelt.
  if (isClaimed) await recordWritten(await followLinks(partial.target), { sha1: partial.sha1, kind });
}
