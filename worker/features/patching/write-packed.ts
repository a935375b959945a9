import { CallError } from "../../base/errors.ts";
import { limits, megabytes } from "../../base/limits.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import { type PackedArgument, repack } from "./packed.ts";
import { type RomPlaceRequest, RomPlaces } from "./places.ts";
import type { WorkingCopy } from "./working-copy.ts";

export interface PackedRequest extends RomPlaceRequest {
  packed?: PackedArgument;
  skip?: number;
}

/** Packs `content` into the block at a place. */
export async function writePacked(
  context: MachineContext,
  copy: WorkingCopy,
  content: Uint8Array,
  args: PackedRequest,
) {
  const places = new RomPlaces(copy);
  const { offset, address } = places.require(args);
  const { packed = true, skip = 0, length } = args;
  const { bytes, fields, notes } = repack(copy, offset, content, { packed, skip, length });
  if (fields.length > (fields.room ?? fields.length))
    throw new CallError(
      `Packed as tightly as it can be, that is ${fields.length} bytes, and there is room for ${fields.room}. Make it plainer, or give "move": true to put it in free space and change its pointers.`,
      400,
      { canMove: true },
    );
  if (offset + bytes.length > limits.romBytes)
    throw new CallError(`A ROM can be ${megabytes(limits.romBytes)} at most.`, 413);
  const result = await copy.replace(context, withEdits(copy.bytes, [{ offset, bytes }]), {
    label: `write at ${places.name(offset, address)}`,
  });
  return { ...places.describe(offset, address), ...fields, ...result, notes: [...notes, ...result.notes] };
}
