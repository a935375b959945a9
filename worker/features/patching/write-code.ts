/** `romPatch` op "write" with assembly source. */

import { concatBytes } from "@noble/hashes/utils.js";
import { hex } from "@scure/base";
import { CallError } from "../../base/errors.ts";
import { formatAddress } from "../../base/hex.ts";
import type { MachineContext } from "../../engine/calls/context.ts";
import { withEdits } from "../../engine/journal/differences.ts";
import type { Decoded, Mode } from "../../formats/instructions/instruction.ts";
import { programOf } from "../analysis/program-of.ts";
import { type CodePlace, describeLabels, GameAssembler, type SourceRequest, sourceOf } from "./assembling.ts";
import { type RomPlaceRequest, RomPlaces } from "./places.ts";
import { WorkingCopy } from "./working-copy.ts";

/** An edit should be quick, and analysis makes up for whatever play has not been replayed by then. */
const REPLAY_SECONDS = 5;
const SHOWN_BYTES = 64;
/** This many equal bytes are padding, and not instructions. */
const PADDING_BYTES = 8;

/** The old instructions that some bytes are part of. They end early where data or padding starts. */
function instructionsUnder(
  assembler: GameAssembler,
  { offset, address }: CodePlace,
  length: number,
  start: Mode,
) {
  const { program } = assembler;
  const lines: Decoded[] = [];
  for (let [at, mode] = [offset, start]; at < offset + length; ) {
    const kind = program.kindAt(at);
    const isPadding = program.rom.subarray(at, at + PADDING_BYTES).every((byte) => byte === program.rom[at]);
    if (kind === "data" || kind === "operand" || (kind === "unknown" && isPadding)) break;
    mode = program.instructionAt(at)?.mode ?? mode;
    const line = assembler.decode(program.rom.subarray(at), address + at - offset, mode, at);
    if (line.flow === "invalid") break;
    lines.push(line);
    [at, mode] = [at + line.length, { ...mode, ...line.nextMode }];
  }
  return lines;
}

function notesOnEntries(
  { program }: GameAssembler,
  places: RomPlaces,
  { offset, address }: CodePlace,
  lines: Decoded[],
  length: number,
) {
  const starts = new Set(lines.map(({ pc }) => offset + pc - address));
  const broken = program.referencesInto(offset, length).find(({ from, to, kind }) => {
    const isOwn = from >= offset && from < offset + length;
    const isJump = kind === "jump" || kind === "branch" || kind === "call" || kind === "table";
    return isJump && !isOwn && to.romOffset !== undefined && !starts.has(to.romOffset);
  });
  return [
    program.kindAt(offset) === "operand" && `${formatAddress(address)} is in the middle of an instruction.`,
    broken &&
      `The code at ${places.name(broken.from)} goes to ${formatAddress(broken.to.address)}, which is now in the middle of an instruction.`,
  ].filter((note) => typeof note === "string");
}

export async function writeCode(context: MachineContext, args: RomPlaceRequest & SourceRequest) {
  const source = await sourceOf(context.files, args);
  const copy = await WorkingCopy.open(context.timeline);
  const places = new RomPlaces(copy);
  const { offset, address: given } = places.require(args);
  const { program } = await programOf(context, copy.bytes, REPLAY_SECONDS);
  const assembler = await GameAssembler.open(context.timeline, program);
  const place = assembler.placeOf(offset, given);
  const { address } = place;
  const { mode, modeFrom } = assembler.modeAt(place, args.mode);
  const code = assembler.assemble(source, address, mode);
  if (code.bytes.length === 0) throw new CallError("The source gives no bytes.");
  if (
    assembler.set === "arm" &&
    code.lines.some((line) => line.isInstruction && line.mode.thumb === undefined)
  )
    throw new CallError(
      `No code is known at ${formatAddress(address)}, so start the source with .arm or .thumb.`,
    );
  const old = instructionsUnder(assembler, place, code.bytes.length, code.lines[0]?.mode ?? mode);
  const last = old.at(-1);
  const endsInCode = code.lines.at(-1)?.isInstruction && last;
  const rest = endsInCode ? Math.max(0, last.pc + last.length - address - code.bytes.length) : 0;
  const nop =
    rest > 0 ? assembler.assemble("nop", address + code.bytes.length, code.mode).bytes : new Uint8Array(1);
  const bytes = concatBytes(
    code.bytes,
    Uint8Array.from({ length: rest }, (_, at) => nop[at % nop.length] as number),
  );
  if (bytes.length > (args.length ?? bytes.length))
    throw new CallError(
      `That is ${bytes.length} bytes${rest > 0 ? " with the NOPs that end its last old instruction" : ""}, and "length" leaves room for ${args.length}. Op "hook" has room for more.`,
    );
  if (offset + bytes.length <= copy.bytes.length || given !== undefined)
    places.checkUnbroken({ offset, address }, bytes.length, args.bank);
  const lines = assembler.linesOf(code);
  for (let at = code.bytes.length; at < bytes.length; at += nop.length)
    lines.push(assembler.decode(nop, address + at, code.mode));
  const after = endsInCode ? { ...last.mode, ...last.nextMode } : code.mode;
  const isOtherMode = assembler.modeFlags.some((flag) => (code.mode[flag] ?? after[flag]) !== after[flag]);
  const lostStarts = old.filter(({ pc }) => !lines.some((line) => line.pc === pc));
  const was = copy.bytes.subarray(offset, offset + bytes.length);
  const { notes, ...result } = await copy.replace(context, withEdits(copy.bytes, [{ offset, bytes }]), {
    label: `write of code at ${places.name(offset, address)}`,
    hazard: {
      site: { offset, address, length: bytes.length },
      zone: lostStarts.map(({ pc }) => ({ offset: offset + pc - address, address: pc, length: 1 })),
      moves: [],
    },
  });
  const isShort = bytes.length <= SHOWN_BYTES;
  return {
    ...places.describe(offset, address),
    length: bytes.length,
    mode: modeFrom && code.lines[0]?.mode,
    modeFrom,
    hex: isShort ? hex.encode(bytes) : undefined,
    was: isShort ? hex.encode(was) : undefined,
    listing: assembler.listing(lines),
    replaced: old.length > 0 ? assembler.listing(old) : undefined,
    labels: describeLabels(code.labels),
    ...result,
    notes: [
      ...(rest > 0
        ? [
            `The code ended inside an old instruction, whose other ${rest === 1 ? "byte is" : `${rest} bytes are`} now NOP.`,
          ]
        : []),
      ...(isOtherMode
        ? ["The code ends in another mode than the old code did, so what follows will be read differently."]
        : []),
      ...notesOnEntries(assembler, places, place, lines, bytes.length),
      ...code.notes,
      ...notes,
    ],
  };
}
