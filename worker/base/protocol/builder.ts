/** The builder runs compilers, writes starters and watches files. It is the relay, or the page for picked files. */
import type * as z from "zod";
import type { FailureStatus } from "../errors.ts";
import type { BuildReport, ToolchainStatus } from "./build.ts";
import type { builderRequest } from "./tab-messages.ts";

export type BuilderRequest = z.infer<typeof builderRequest>;

/** `sources` are a folder, a Makefile or a source file, and must be built. */
export interface ProjectPath {
  path: string;
  kind: "sources" | "rom";
}

/** Which builder can read a project's files. The page has only those that the person has picked. */
export type Keeper = "relay" | "page";

export interface BuilderAnswers {
  toolchains: ToolchainStatus[];
  scaffold: { path: string; files: string[]; notes: string[] };
  locate: ProjectPath & { keeper: Keeper };
  build: BuildReport;
  watch: null;
  unwatch: null;
}

export type BuilderReply =
  | { ok: true; value: BuilderAnswers[keyof BuilderAnswers] }
  | { ok: false; error: string; status: FailureStatus };

export type BuilderAccess = (request: BuilderRequest) => Promise<BuilderReply>;

export const NO_BUILDER: BuilderReply & { ok: false } = {
  ok: false,
  status: 403,
  error: "Building is for the owner of a local relay alone, in the page that the relay itself serves.",
};
