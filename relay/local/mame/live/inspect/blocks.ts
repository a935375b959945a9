/** Lists and reads blocks of memory. MAME calls a block of ROM a region, and a named block of RAM a share. */
import { hex } from "@scure/base";
import * as z from "zod";
import { exactlyOne, integer, path } from "../../../../../worker/base/calls/fields.ts";
import { pageAs, paging } from "../../../../../worker/base/calls/paging.ts";
import { CallError, unknownName } from "../../../../../worker/base/errors.ts";
import { filesOf, overwrite } from "../../declare/files.ts";
import type { LiveMame } from "../../session/live-mame.ts";
import { type LiveContext, liveOp } from "../live-tool.ts";

const DEFAULT_BYTES = 256;
/** This many bytes, written as hex, stay under the size limit of a result. */
const PAGE_BYTES = 3072;
const REQUEST_BYTES = 256 * 1024;

type Kind = "regions" | "shares";

export interface Block {
  kind: Kind;
  tag: string;
  size: number;
}

export const blockArguments = {
  region: z.string().optional().describe('A tag from op "regions", such as ":gfx1"'),
  share: z.string().optional().describe('A tag from op "shares"'),
  offset: integer(0, 0xffffffff).default(0).describe("Bytes into the region or share"),
};

export const outputPath = path.describe("The file to write");

/** The colon that starts a tag can be left out, as drivers and address maps do. */
export function findTagged<Item extends { tag: string }>(kind: string, tag: string, items: Item[]): Item {
  const found = items.find((item) => [tag, `:${tag}`].includes(item.tag));
  if (found) return found;
  const tags = items.map((item) => item.tag);
  throw unknownName(kind, tag, tags);
}

export async function findBlock(
  mame: LiveMame,
  { region, share, offset }: z.output<z.ZodObject<typeof blockArguments>>,
): Promise<Block> {
  const given = exactlyOne({ region, share }, ["region", "share"]);
  const kind = `${given}s` as const;
  const blocks = await mame.request<Block[]>("inspect_blocks", { kind });
  const block = findTagged(given, region ?? share ?? "", blocks);
  if (offset < block.size) return { ...block, kind };
  throw new CallError(`"offset" is ${offset}, but ${block.tag} has only ${block.size} bytes.`);
}

export async function readBlock(
  { mame, signal }: LiveContext,
  { kind, tag }: Block,
  start: number,
  end: number,
): Promise<Uint8Array> {
  const bytes = new Uint8Array(end - start);
  for (let offset = start; offset < end; offset += REQUEST_BYTES) {
    signal.throwIfAborted();
    const length = Math.min(REQUEST_BYTES, end - offset);
    bytes.set(hex.decode(await mame.request("inspect_read", { kind, tag, offset, length })), offset - start);
  }
  return bytes;
}

function listOp(kind: Kind) {
  return liveOp(paging, async ({ mame }, args) =>
    pageAs(kind, await mame.request("inspect_blocks", { kind }), args),
  );
}

const read = liveOp(
  {
    ...blockArguments,
    length: integer(1, 0xffffffff)
      .optional()
      .describe(`Bytes. Default ${DEFAULT_BYTES}, or all the rest with "path"`),
    path: outputPath.optional(),
    overwrite,
  },
  async (context, args) => {
    const { mame } = context;
    const block = await findBlock(mame, args);
    const { offset, path } = args;
    const rest = block.size - offset;
    const wanted = args.length ?? (path === undefined ? Math.min(rest, DEFAULT_BYTES) : rest);
    if (wanted > rest)
      throw new CallError(
        `${block.tag} has ${rest} bytes from offset ${offset}, not ${wanted}. Lower "length".`,
      );
    const length = path === undefined ? Math.min(wanted, PAGE_BYTES) : wanted;
    const bytes = await readBlock(context, block, offset, offset + length);
    return {
      tag: block.tag,
      frame: mame.frame,
      offset,
      length,
      ...(path === undefined
        ? { hex: hex.encode(bytes) }
        : { path: await filesOf(context, args).write(path, bytes) }),
      ...(length < wanted && { truncated: true, nextOffset: offset + length }),
    };
  },
);

export const blockOps = { regions: listOp("regions"), shares: listOp("shares"), read };
