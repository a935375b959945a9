/** What a call may ask of whoever holds its files. */
import * as z from "zod";
import { limits } from "../limits.ts";
import { bytes } from "./outcome-schema.ts";

const path = z.string();
const offset = z.int().min(0);

export const fileOutput = z.object({
  path,
  bytes,
  /** A whole ROM, which may replace a loaded ROM that romtab made. */
  isRom: z.boolean().optional(),
  /** The stamp that the file had when the call read it. While it still has that stamp, it may be replaced. */
  editOf: z.string().optional(),
});

/** `roms` are files that the call has loaded without the library. */
export const writePermission = z.object({
  /** What sort of file the call writes, in words that a refusal can use. */
  kind: z.string().max(200).optional(),
  overwrite: z.boolean(),
  roms: z.array(path),
});

export const fileRequest = z.discriminatedUnion("op", [
  z.object({ op: z.literal("locate"), path }),
  z.object({ op: z.literal("read"), path, maxBytes: z.number().max(limits.fileBytes) }),
  /** Reads `limits.pieceBytes` at most. */
  z.object({ op: z.literal("readPiece"), path, offset }),
  writePermission.extend({ op: z.literal("write"), outputs: z.array(fileOutput) }),
  /** A call writes one file at a time in pieces. Nothing at `path` changes before `finish`. */
  writePermission.extend({ op: z.literal("begin"), path }),
  z.object({ op: z.literal("append"), path, offset, bytes }),
  writePermission.extend({ op: z.literal("finish"), path, size: offset }),
  z.object({ op: z.literal("discard") }),
]);

/** The files that the library's ROMs came from, and the SHA-1s of the ROMs that came with no path. */
export const loadedRoms = z.object({ paths: z.array(path), sha1s: z.array(z.string()) });
