import { hex } from "@scure/base";
import * as z from "zod";
import type { Answer } from "../../../../worker/base/calls/declare.ts";
import { integer } from "../../../../worker/base/calls/fields.ts";
import { type PageRequest, pageFrom, paging } from "../../../../worker/base/calls/paging.ts";
import { CallError } from "../../../../worker/base/errors.ts";
import { formatAddress } from "../../../../worker/base/hex.ts";
import { VALUE_FORMATS } from "../../../../worker/base/memory/reader.ts";
import {
  type Area,
  COMPARISONS,
  countMatches,
  listMatches,
  narrowSearch,
  type Search,
  startSearch,
} from "../../../../worker/base/memory/search.ts";
import { busAddress } from "../declare/fields.ts";
import type { MameTool } from "../declare/tool.ts";
import type { LiveMame } from "../session/live-mame.ts";
import {
  addressSpace,
  byteCount,
  device,
  int32,
  MAX_BYTES,
  SIDE_EFFECTS,
  type Space,
  type SpaceDescription,
  type Span,
} from "./fields.ts";
import { liveOp } from "./live-tool.ts";

const searches = new WeakMap<LiveMame, { space: Space; search: Search }>();

const value = int32.optional().describe("The number to look for or compare with");

/** Joins the map's RAM entries where they touch, so that a variable can span two and none is found twice. */
function ramSpans({ ram }: SpaceDescription): Span[] {
  const spans: Span[] = [];
  for (const { first, last } of ram.toSorted((a, b) => a.first - b.first)) {
    const open = spans.at(-1);
    if (open && first <= open.address + open.length)
      open.length = Math.max(open.length, last + 1 - open.address);
    else spans.push({ address: first, length: last + 1 - first });
  }
  const total = spans.reduce((sum, { length }) => sum + length, 0);
  if (total > 0 && total <= MAX_BYTES) return spans;
  const problem = total === 0 ? "declares no plain RAM" : `has more than ${MAX_BYTES} bytes of RAM`;
  throw new CallError(`This address map ${problem}. Give "address" and "length".`);
}

function readAreas(mame: LiveMame, space: Space, spans: Span[]): Promise<Area[]> {
  return Promise.all(
    spans.map(async (span) => {
      const text = await mame.request<string>("read", { ...space, ...span });
      return { name: space.addressSpace, offset: span.address, bytes: hex.decode(text) };
    }),
  );
}

function report(mame: LiveMame, search: Search, request: PageRequest): Answer {
  const take = (skip: number, limit: number) =>
    listMatches(search, skip, limit).map(({ offset, value }) => ({ address: formatAddress(offset), value }));
  const { items, position } = pageFrom(countMatches(search), take, request);
  return { frame: mame.frame, ...position, matches: items };
}

function currentSearch(mame: LiveMame): { space: Space; search: Search } {
  const found = searches.get(mame);
  if (!found) throw new CallError('No search is under way on this MAME. Start one with op "search".', 409);
  return found;
}

export const search: MameTool = {
  name: "mame_search",
  description: `Find a variable in the live MAME. "search" starts with the places that hold "value", or with all if it is unknown, in the RAM of the CPU's address map or from "address" for "length" bytes. "searchNext" keeps those that pass "compare", against "value" or else the last reading; "inc" and "dec" with a "value" mean by that much. "matches" pages through them. ${SIDE_EFFECTS}`,
  example: { op: "search", value: 3 },
  defaultOp: "search",
  ops: {
    search: liveOp(
      {
        value,
        size: integer(1, 8).default(1).describe("Bytes in the variable. Default 1"),
        as: z
          .enum(VALUE_FORMATS)
          .default("unsigned")
          .describe('How it is stored; "digits" is one decimal digit a byte'),
        address: busAddress.optional().describe("Where to start"),
        length: byteCount.optional().describe("Bytes to search"),
        device,
        addressSpace,
        limit: paging.limit,
      },
      async ({ mame }, { address, length, device, addressSpace, limit, ...wanted }) => {
        if ((address === undefined) !== (length === undefined))
          throw new CallError('Give both "address" and "length", or neither to search all RAM.');
        const space = { device, addressSpace };
        const description = await mame.request<SpaceDescription>("describe_space", space);
        const spans =
          address === undefined || length === undefined ? ramSpans(description) : [{ address, length }];
        const search = startSearch(await readAreas(mame, space, spans), {
          ...wanted,
          endian: description.endian,
        });
        searches.set(mame, { space, search });
        const searched = spans.map((span) => ({ ...span, address: formatAddress(span.address) }));
        return { ...report(mame, search, { skip: 0, limit }), searched };
      },
    ),
    searchNext: liveOp(
      { compare: z.enum(COMPARISONS).default("eq").describe("Default eq"), value, limit: paging.limit },
      async ({ mame }, { compare, value, limit }) => {
        const { space, search: before } = currentSearch(mame);
        const spans = before.areas.map(({ offset, bytes }) => ({ address: offset, length: bytes.length }));
        const now = new Map(
          (await readAreas(mame, space, spans)).map(({ offset, bytes }) => [offset, bytes]),
        );
        const search = narrowSearch(before, (_, offset) => now.get(offset) as Uint8Array, compare, value);
        searches.set(mame, { space, search });
        return report(mame, search, { skip: 0, limit });
      },
    ),
    matches: liveOp(paging, ({ mame }, page) => report(mame, currentSearch(mame).search, page)),
  },
};
