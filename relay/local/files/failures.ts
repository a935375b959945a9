import { CallError, type FailureStatus, messageOf } from "../../../worker/base/errors.ts";

const CAUSES: Record<string, [string, FailureStatus]> = {
  ENOENT: ["there is no such file", 404],
  ENOTDIR: ["part of that path is a file, not a folder", 404],
  EEXIST: ["part of that path is a file, not a folder", 400],
  ELOOP: ["its symbolic links form a loop", 400],
  EACCES: ["permission is denied", 403],
  EPERM: ["permission is denied", 403],
  EROFS: ["the disk is read-only", 403],
  ENOSPC: ["the disk is full", 507],
};

class FileError extends CallError {
  constructor(verb: "read" | "write", path: string, error: unknown) {
    const [cause, status] =
      error instanceof CallError
        ? [error.message, error.status]
        : (CAUSES[(error as NodeJS.ErrnoException).code ?? ""] ?? [messageOf(error).slice(0, 200), 400]);
    super(`Cannot ${verb} ${JSON.stringify(path.slice(0, 500))}: ${cause}.`, status);
  }
}

/** Runs `work`, and names the file in its failure. */
export async function naming<Result>(
  verb: "read" | "write",
  path: string,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof FileError ? error : new FileError(verb, path, error);
  }
}
