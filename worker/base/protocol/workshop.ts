/** What a call may ask of whoever holds its project: compilers, starters, and word of changed files. */
import type * as z from "zod";
import type { FailureStatus } from "../errors.ts";
import type { BuildReport, ToolchainStatus } from "./build.ts";
import type { workshopRequest } from "./tab-messages.ts";

export type WorkshopRequest = z.infer<typeof workshopRequest>;

/** `sources` are a folder, a Makefile or a source file, and must be built. */
export interface Located {
  path: string;
  kind: "sources" | "rom";
}

/** Whose files a path is among. The page has only those that the person has picked. */
export type Keeper = "relay" | "page";

export interface WorkshopAnswers {
  toolchains: ToolchainStatus[];
  scaffold: { path: string; files: string[]; notes: string[] };
  locate: Located & { keeper: Keeper };
  build: BuildReport;
  watch: null;
  unwatch: null;
}

export type WorkshopReply =
  | { ok: true; value: WorkshopAnswers[keyof WorkshopAnswers] }
  | { ok: false; error: string; status: FailureStatus };

export type WorkshopAccess = (request: WorkshopRequest) => Promise<WorkshopReply>;

export const NO_WORKSHOP: WorkshopReply & { ok: false } = {
  ok: false,
  status: 403,
  error: "Building is for the owner of a local relay alone, in the page that the relay itself serves.",
};
