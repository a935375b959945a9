import type { NamedFile } from "../media/identify.ts";
import { limits } from "../protocol/limits.ts";
import type { FileReply, FileRequest } from "../protocol/wire.ts";
import { CallError } from "./errors.ts";
import { exactlyOne, toBase64 } from "./fields.ts";

export type FileAccess = (request: FileRequest) => Promise<FileReply>;

/** The caller's files, which the relay reads and writes. */
export class Files {
  constructor(
    private readonly access: FileAccess,
    /** The call's own argument. */
    readonly overwrite = false,
  ) {}

  async read(path: string, maxBytes: number = limits.fileBytes): Promise<NamedFile & { path: string }> {
    const file = await this.#ask({ op: "read", path, maxBytes });
    return { ...file, name: file.path.split(/[\\/]/).at(-1) ?? path };
  }

  /** From whichever of the two arguments was given. */
  async receive(args: { path?: string; base64?: Uint8Array }, maxBytes?: number): Promise<Uint8Array> {
    exactlyOne(args, ["path", "base64"]);
    return args.base64 ?? (await this.read(args.path ?? "", maxBytes)).bytes;
  }

  /** Returns the absolute path. */
  async write(path: string, bytes: Uint8Array): Promise<string> {
    return (await this.#ask({ op: "write", path, bytes })).path;
  }

  /** To a file, or else as fields of the result. */
  async deliver(path: string | undefined, bytes: Uint8Array): Promise<Record<string, unknown>> {
    const where = path === undefined ? { base64: toBase64(bytes) } : { path: await this.write(path, bytes) };
    return { size: bytes.length, ...where };
  }

  async #ask(request: FileRequest): Promise<{ path: string; bytes: Uint8Array }> {
    const reply = await this.access(request);
    if (!reply.ok) throw new CallError(reply.error, reply.status);
    return { path: reply.path, bytes: reply.bytes };
  }
}
