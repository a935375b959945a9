import { CallError } from "../errors.ts";
import { limits } from "../limits.ts";
import type { NamedFile } from "../named-file.ts";
import type { FileContent, FileReply, FileRequest, WritePermission } from "../protocol/wire.ts";
import { exactlyOne, toBase64 } from "./fields.ts";

export type FileAccess = (request: FileRequest) => Promise<FileReply>;

export interface Output {
  path: string;
  bytes: Uint8Array;
  /** A whole ROM, which may replace a loaded ROM that romtab made. */
  isRom?: boolean;
  /** A new version of a file that this call has read. It may replace that file, whoever wrote it. */
  isEdit?: boolean;
}

/** A file that a call gives in one of two ways. */
export interface FileInput {
  path?: string;
  base64?: Uint8Array;
}

/** A file that is too large to hold at once. */
export interface LargeFile {
  size: number;
  read(offset: number, length: number): Promise<Uint8Array>;
}

/** The caller's files, which the relay reads and writes. Its gate decides what a write may replace. */
export class Files {
  /** The stamp of each file that this call has read, by absolute path. */
  readonly #stamps = new Map<string, string>();
  readonly #permission: WritePermission;
  /** The call's `overwrite` argument. */
  readonly overwrite: boolean;

  constructor(
    private readonly access: FileAccess,
    call?: { tool?: string; op?: string; args: Record<string, unknown> },
  ) {
    const kind = call?.tool && `the output of ${call.tool} ${call.op}`;
    this.overwrite = call?.args.overwrite === true;
    this.#permission = { overwrite: this.overwrite, roms: [], kind };
  }

  /** Returns the absolute path. */
  async locate(path: string): Promise<string> {
    return (await this.#ask({ op: "locate", path })).path;
  }

  async read(path: string, maxBytes: number = limits.fileBytes): Promise<NamedFile & { path: string }> {
    const file = await this.#read({ op: "read", path, maxBytes });
    this.#stamps.set(file.path, file.stamp);
    return { path: file.path, bytes: file.bytes, name: file.path.split(/[\\/]/).at(-1) ?? path };
  }

  /** Reads whichever of the two arguments was given. A file that came as base64 is called `name`. */
  async receiveNamed(
    args: FileInput,
    name: string,
    maxBytes?: number,
  ): Promise<NamedFile & { path?: string }> {
    exactlyOne(args, ["path", "base64"]);
    return args.base64 ? { name, bytes: args.base64 } : this.read(args.path ?? "", maxBytes);
  }

  async receive(args: FileInput, maxBytes?: number): Promise<Uint8Array> {
    return (await this.receiveNamed(args, "", maxBytes)).bytes;
  }

  /** As `receive`, for a file of any size. Its bytes are fetched a piece at a time, as they are read. */
  async receiveLarge(args: FileInput): Promise<LargeFile> {
    exactlyOne(args, ["path", "base64"]);
    const { base64: whole } = args;
    if (whole) return { size: whole.length, read: async (at, length) => whole.slice(at, at + length) };
    const { path, size, stamp, bytes } = await this.#read({
      op: "readPiece",
      path: args.path ?? "",
      offset: 0,
    });
    let latest = { offset: 0, bytes };
    const bytesFrom = async (offset: number) => {
      if (offset >= latest.offset && offset < latest.offset + latest.bytes.length)
        return latest.bytes.subarray(offset - latest.offset);
      const piece = await this.#read({ op: "readPiece", path, offset });
      if (piece.stamp !== stamp || piece.bytes.length === 0)
        throw new CallError(`${JSON.stringify(path)} changed while it was being read. Call again.`, 409);
      latest = { offset, bytes: piece.bytes };
      return piece.bytes;
    };
    const read = async (offset: number, length: number) => {
      const wanted = new Uint8Array(Math.max(0, Math.min(length, size - offset)));
      for (let filled = 0; filled < wanted.length; ) {
        const part = (await bytesFrom(offset + filled)).subarray(0, wanted.length - filled);
        wanted.set(part, filled);
        filled += part.length;
      }
      return wanted;
    };
    return { size, read };
  }

  /** Protects a ROM that the call plays outside the library from being overwritten, as the library's ROMs are. */
  protect(path: string | undefined): void {
    if (path !== undefined) this.#permission.roms.push(path);
  }

  /** Returns the absolute path. */
  async write(path: string, bytes: Uint8Array, traits?: Pick<Output, "isRom" | "isEdit">): Promise<string> {
    return (await this.writeAll([{ path, bytes, ...traits }]))[0] as string;
  }

  /** Writes none if any is refused. Returns the absolute paths. */
  async writeAll(files: Output[]): Promise<string[]> {
    if (files.length === 0) return [];
    const outputs = files.map(({ isEdit, ...output }) => ({
      ...output,
      editOf: isEdit ? this.#stamps.get(output.path) : undefined,
    }));
    return (await this.#ask({ op: "write", outputs, ...this.#permission })).paths;
  }

  /** Writes a file of any size. It appears under its name only once `produce` has appended all of it. */
  async writeLarge(
    given: string,
    kind: string,
    produce: (append: (piece: Uint8Array) => Promise<void>) => Promise<void>,
  ): Promise<{ path: string; size: number }> {
    const { path } = await this.#ask({ op: "begin", path: given, ...this.#permission, kind });
    let size = 0;
    try {
      await produce(async (bytes) => {
        await this.#ask({ op: "append", path, offset: size, bytes });
        size += bytes.length;
      });
      await this.#ask({ op: "finish", path, size, ...this.#permission, kind });
    } catch (error) {
      await this.access({ op: "discard" });
      throw error;
    }
    return { path, size };
  }

  /** Writes to `path` or, without one, returns the bytes as base64. Either way it returns fields for the result. */
  async deliver(
    path: string | undefined,
    bytes: Uint8Array,
    traits?: Pick<Output, "isRom">,
  ): Promise<Record<string, unknown>> {
    if (path === undefined) return { size: bytes.length, base64: toBase64(bytes) };
    return { size: bytes.length, path: await this.write(path, bytes, traits) };
  }

  async #read(request: FileRequest & { op: "read" | "readPiece" }): Promise<FileContent & { path: string }> {
    const { path, content } = await this.#ask(request);
    return { ...(content as FileContent), path };
  }

  async #ask(request: FileRequest): Promise<FileReply & { ok: true; path: string }> {
    const reply = await this.access(request);
    if (!reply.ok) throw new CallError(reply.error, reply.status);
    return { ...reply, path: reply.paths[0] ?? "" };
  }
}
