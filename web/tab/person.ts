/** The page's buttons call the same tools as an agent, as the person's session. */
import { nanoid } from "nanoid";
import { blobFiles } from "../../worker/base/calls/blob-files.ts";
import type { FileAccess } from "../../worker/base/calls/files.ts";
import { CallError } from "../../worker/base/errors.ts";
import type { BuilderAccess } from "../../worker/base/protocol/builder.ts";
import { type Image, PERSON_SESSION, type Progress } from "../../worker/base/protocol/wire.ts";
import type { MachineHandle } from "../workspace/machine-handle.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { tab } from "./tab.ts";

const DOWNLOAD_MS = 60_000;
/** The `timeBudget` of a call that the person can cancel, in seconds. */
export const LONG_BUDGET = 600;

export function download(name: string, content: Uint8Array | Blob): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
}

/** On the page, a path to read names a file that the person gave, and a path to write names a download. */
function pageFiles(given: File[]): FileAccess {
  return blobFiles({
    find: (path) => given.find(({ name }) => name === path),
    save: download,
    missing: (path) => `Choose "${path}" as well.`,
  });
}

export function currentWorkspace(): Workspace {
  const state = tab.value;
  if (state.kind === "owner") return state.owner.workspace;
  throw new CallError("Another tab is active. Take over to use this one.", 409);
}

export interface CallOptions {
  files?: File[];
  /** Lets `build` work on files that the page holds. */
  builder?: BuilderAccess;
  watch?: string;
  signal?: AbortSignal;
  progress?(progress: Progress): void;
}

export async function callTool<Result = unknown>(
  tool: string,
  args: Record<string, unknown>,
  { files = [], builder, watch, signal, progress }: CallOptions = {},
): Promise<Result & { images: Image[] }> {
  const workspace = currentWorkspace();
  const id = nanoid();
  signal?.addEventListener("abort", () => workspace.cancel(id));
  const outcome = await workspace.call(
    { id, resend: false, tool, args, session: PERSON_SESSION, role: "owner", watch },
    { file: pageFiles(files), builder, progress },
  );
  if (!outcome.ok) throw new CallError(outcome.error, outcome.status, outcome.details);
  return { ...(outcome.value as Result), images: outcome.images };
}

export function callOn<Result = unknown>(
  machine: MachineHandle,
  tool: string,
  args: Record<string, unknown>,
  options?: CallOptions,
): Promise<Result & { images: Image[] }> {
  return callTool<Result>(tool, { ...args, machine: machine.name }, options);
}
