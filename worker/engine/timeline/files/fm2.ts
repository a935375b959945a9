/** FCEUX's movie: "key value" lines, then a record for each frame, as text or as bytes. */
import { CallError } from "../../../base/errors.ts";
import { linesOf } from "../../../base/text.ts";
import { platforms } from "../../../platforms/index.ts";
import {
  checksumOf,
  FROM_FOREIGN_STATE,
  headerOf,
  isSet,
  MovieBuilder,
  type ReadRun,
  UNTITLED,
} from "./movie.ts";

/** A text record's columns, which are a binary record's bits from the highest. */
const COLUMNS = ["right", "left", "down", "up", "start", "select", "b", "a"];
const Command = { SOFT_RESET: 1, POWER: 2 };
const ZAPPER = "2";
const BAR = 0x7c;
const LINE_ENDS = [0x0a, 0x0d];
const NO_FRAMES = "This movie has no frames.";

type Frame = { commands: number; pads: string[][] };

function textRecords(lines: string[]): Frame[] {
  return lines.flatMap((line, at) => {
    if (!line.startsWith("|")) return [];
    const [, commands = "", ...fields] = line.split("|");
    const pads = fields.slice(0, -2);
    if (
      !/^\s*\d+$/.test(commands) ||
      pads.length < 2 ||
      pads.some(({ length }) => length !== 0 && length !== COLUMNS.length)
    )
      throw new CallError(`Line ${at + 1} of the movie is not a frame such as "|0|R......A|........||".`);
    return [
      {
        commands: Number(commands),
        pads: pads.map((pad) => COLUMNS.filter((_, column) => /[^. ]/.test(pad[column] ?? ""))),
      },
    ];
  });
}

function binaryRecords(file: Uint8Array, plugged: boolean[]): Frame[] {
  const barAt = file.findIndex((byte, at) => byte === BAR && LINE_ENDS.includes(file[at - 1] as number));
  const log = file.subarray(barAt < 0 ? file.length : barAt + 1);
  const size = 1 + plugged.filter(Boolean).length;
  return Array.from({ length: Math.floor(log.length / size) }, (_, frame) => {
    const [commands = 0, ...bytes] = log.subarray(frame * size, (frame + 1) * size);
    const pads = plugged.map((isThere) => (isThere ? (bytes.shift() as number) : 0));
    return { commands, pads: pads.map((byte) => COLUMNS.filter((_, column) => byte & (0x80 >> column))) };
  });
}

export function isFm2(bytes: Uint8Array): boolean {
  const header = headerOf(linesOf(bytes.subarray(0, 4096)));
  return header.get("version") === "3";
}

export function readFm2(bytes: Uint8Array): ReadRun {
  const lines = linesOf(bytes);
  const firstRecord = lines.findIndex((line) => line.startsWith("|"));
  if (firstRecord < 0) throw new CallError(NO_FRAMES);
  const header = headerOf(lines.slice(0, firstRecord));
  if (header.has("savestate") || header.has("saveram")) throw new CallError(FROM_FOREIGN_STATE);
  const ports = ["port0", "port1"].map((key) => header.get(key) ?? "1");
  if (ports.includes(ZAPPER) || isSet(header.get("fds")))
    throw new CallError("This movie uses the Zapper or the Disk System, which romtab's NES lacks.");
  const plugged = isSet(header.get("fourscore"))
    ? [true, true, true, true]
    : ports.map((device) => device !== "0");
  const records = isSet(header.get("binary")) ? binaryRecords(bytes, plugged) : textRecords(lines);
  if (records.length === 0) throw new CallError(NO_FRAMES);

  const platform = platforms.find(({ otherEmulators }) => otherEmulators?.fceux);
  if (!platform) throw new Error("No platform takes FCEUX's movies.");
  const movie = new MovieBuilder(platform);
  for (const { commands, pads } of records.slice(0, Number(header.get("length")) || undefined)) {
    if (pads.slice(2).flat().length > 0) movie.notes.add("Controllers 3 and 4 were left out.");
    if (commands > (Command.SOFT_RESET | Command.POWER))
      movie.notes.add("Coin and disk commands were left out.");
    movie.addFrame(
      pads,
      commands & Command.POWER ? "hard" : commands & Command.SOFT_RESET ? "soft" : undefined,
    );
  }
  const coreOptions = isSet(header.get("palflag")) ? { ...platform.otherEmulators?.palOptions } : {};
  return movie.finish("FCEUX", {
    title: header.get("romfilename") ?? UNTITLED,
    ...checksumOf(header.get("romchecksum")),
    coreOptions,
  });
}
