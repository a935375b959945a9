import { concatBytes } from "@noble/hashes/utils.js";
import { hex } from "@scure/base";
import { expressions, hexBytes, overwrite, path } from "../base/calls/fields.ts";
import { paging } from "../base/calls/paging.ts";
import { CallError } from "../base/errors.ts";
import { compileExpression } from "../base/expressions/compile.ts";
import { formatAddress } from "../base/hex.ts";
import { spansAt } from "../base/memory/areas.ts";
import { readSpan } from "../base/memory/bus.ts";
import { scopeOf } from "../engine/timeline/scope.ts";
import { placeArguments, placeFields, requirePlace } from "./memory-place.ts";
import { searchOps } from "./memory-search.ts";
import { type ConsoleTool, machineOp } from "./ops.ts";

const DEFAULT_LENGTH = 16;
/** As hex, this keeps a result under the size of a page. */
const PAGE_BYTES = 3072;

export const memory: ConsoleTool = {
  name: "memory",
  description: `Memory, by CPU "address" or by "region" and "offset". Reading has no side effects.
- read: "length" bytes (default 16) as hex. Past 3072 it is cut: go on from "next", raise "limit", or give "path".
- write: the bytes of "hex"; hardware acts on them. For ROM, use romPatch.
- evaluate: the values of "expressions" now.
- regions: a list.
- search: look for a variable in all RAM, or a part. Keeps the places that hold "value", or all.
- searchNext: keep the places that pass "compare". eq, ne, gt and lt take "value" (gt and lt without one use the last reading); inc and dec take an optional exact step; changed and unchanged take none. Play between searches.
- matches: the places left.
- snapshot, diff: remember RAM under "name", then list what differs.`,
  example: { op: "read", address: "0x0000", length: 32 },
  ops: {
    read: machineOp(
      {
        ...placeArguments,
        limit: paging.limit,
        path: path.optional().describe("Write the bytes here"),
        overwrite,
      },
      async ({ timeline, files }, args) => {
        const place = requirePlace(timeline, args);
        const { bus } = timeline.emulator;
        const left =
          "region" in place ? bus.region(place.region).bytes.length - place.offset : DEFAULT_LENGTH;
        const wanted = args.length ?? Math.max(1, Math.min(DEFAULT_LENGTH, left));
        const length = args.path === undefined ? Math.min(wanted, args.limit ?? PAGE_BYTES) : wanted;
        const spans = spansAt(bus, place, length);
        const bytes = concatBytes(...spans.map(readSpan));
        const { readNotes } = await import("../engine/timeline/notes.ts");
        const read = { ...placeFields(place), length: bytes.length, ...readNotes(timeline.emulator, spans) };
        if (args.path !== undefined) return { ...read, path: await files.write(args.path, bytes) };
        const next = formatAddress(("address" in place ? place.address : place.offset) + length);
        return { ...read, hex: hex.encode(bytes), ...(length < wanted ? { truncated: true, next } : {}) };
      },
    ),
    write: machineOp(
      { ...placeArguments, hex: hexBytes.describe('Such as "a9ff"') },
      async ({ timeline }, args) => {
        const place = requirePlace(timeline, args);
        const { length } = args.hex;
        if (args.length !== undefined && args.length !== length) {
          throw new CallError(
            `"length" is ${args.length}, but "hex" holds ${length} bytes. Leave "length" out.`,
          );
        }
        const { pokeAndCheck } = await import("../engine/timeline/notes.ts");
        return { ...placeFields(place), length, ...pokeAndCheck(timeline, place, args.hex) };
      },
    ),
    regions: machineOp({}, ({ timeline }) => {
      const { bus, platform } = timeline.emulator;
      const regions = bus.regions.map((region) => {
        const { name, kind, description, bytes } = region;
        const address = bus.addressOf(region, 0);
        return {
          name,
          kind,
          size: bytes.length,
          address: address === undefined ? undefined : formatAddress(address),
          description,
        };
      });
      return { endian: bus.endian, regions, limitations: platform.limitations };
    }),
    evaluate: machineOp({ expressions }, async ({ timeline }, args) => {
      const { readNotes } = await import("../engine/timeline/notes.ts");
      const [values, reads] = timeline.emulator.bus.recordReads(() =>
        args.expressions.map((text) => compileExpression(text, scopeOf(timeline))()),
      );
      return { values, ...readNotes(timeline.emulator, reads) };
    }),
    ...searchOps,
  },
};
