import * as z from "zod";
import {
  type Handler,
  ONLY_OP,
  type Op,
  type Shape,
  type Tool,
} from "../../../../worker/base/calls/declare.ts";
import type { Progress } from "../../../../worker/base/protocol/wire.ts";
import type { RomTest } from "../../files/loaded-roms.ts";
import type { LiveSessions } from "../session/sessions.ts";

export interface MameContext {
  session: string;
  /** The caller's directory, where relative paths start. */
  directory: string;
  /** Holds the MAME_* variables. */
  env: NodeJS.ProcessEnv;
  /** Where the files of `relay/local/mame/lua` are. */
  luaDirectory: string;
  live: LiveSessions;
  isLoadedRom: RomTest;
  signal: AbortSignal;
  progress(progress: Progress): void;
}

export type MameOp = Op<MameContext>;
export type MameTool = Tool<MameOp>;

export function mameOp<S extends Shape>(shape: S, run: Handler<MameContext, S>): MameOp {
  return { args: z.strictObject(shape), run };
}

/** Declares a tool that takes no `op`. */
export function mameTool<S extends Shape>(
  about: Pick<MameTool, "name" | "description" | "example">,
  shape: S,
  run: Handler<MameContext, S>,
): MameTool {
  return { ...about, ops: { [ONLY_OP]: mameOp(shape, run) } };
}
