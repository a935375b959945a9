/** Tells each source of some bytes in plain words, with the way that they took from it. */
import { Image } from "lucide-preact";
import { formatAddress } from "../../../worker/base/hex.ts";
import { TILE_LAYOUTS, type TileLayoutName } from "../../../worker/formats/pictures/tile-layouts.ts";
import { seek } from "../../actions/seek.ts";
import { type RomVisit, showRom } from "../../actions/show-rom.ts";
import { withNotes } from "../../actions/wording.ts";
import { Button } from "../../ui/controls.tsx";
import { counted, inDollars } from "../../ui/format.ts";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { RomLink } from "../common/rom-link.tsx";
import { askOrigin, type Traced } from "./inquiry.ts";

export type Origin = Traced["origins"][number];
export type Other = NonNullable<Traced["others"]>[number];
type Hop = Origin["via"][number];
type MemoryPlace = Partial<Record<"address" | "region" | "offset" | "name", string | undefined>>;

const HOWS: Record<Origin["how"], string> = {
  copied: "Copied from",
  unpacked: "Unpacked from",
  computed: "Computed from",
  constant: "A number in the code:",
  index: "Chosen by",
};

function nameOf({ name, address, region, offset = "" }: MemoryPlace): string | undefined {
  return name ?? (address ? inDollars(address) : region && `${region}+${inDollars(offset)}`);
}

function Instruction({ machine, code }: PanelProps & { code: NonNullable<Origin["constantIn"]> }) {
  const { pc, symbol, instruction } = code;
  if (pc === null) return null;
  return (
    <>
      <code>{instruction}</code> at{" "}
      <CodeLink machine={machine} to={{ ...code, pc }}>
        {symbol ?? inDollars(pc)}
      </CodeLink>
    </>
  );
}

function Way({ machine, via }: PanelProps & { via: Hop[] }) {
  if (via.length === 0) return null;
  return (
    <ol class="origin-way" aria-label="The way that it took">
      {via.map((hop, at) => (
        <li key={at}>
          {hop.by && (hop.pc === null ? hop.by : `${hop.by}, started by `)}
          {hop.by || hop.pc !== null ? <Instruction machine={machine} code={hop} /> : "The hardware"}
          <span class="quiet">
            {hop.to && ` put it in ${nameOf(hop.to)}`} in frame {hop.frame.toLocaleString("en")}
          </span>
        </li>
      ))}
    </ol>
  );
}

/** Bytes are tiles in the ROM if whole tiles were copied as they are, or if the console's own routine unpacked them. */
function tilesOf(origin: Origin, format: TileLayoutName): RomVisit | undefined {
  const { romOffset, length, how, scattered, streamStart, bytes, via } = origin;
  if (how === "unpacked" && streamStart && via.some(({ by }) => by?.includes("BIOS")))
    return { offset: Number(streamStart), tiles: { format, isPacked: true } };
  const tileBytes = TILE_LAYOUTS[format].increment / 8;
  const isWhole = Number.parseInt(bytes, 10) % tileBytes === 0 && length >= tileBytes && !scattered;
  return how === "copied" && isWhole ? { offset: Number(romOffset), length, tiles: { format } } : undefined;
}

interface SourceProps extends PanelProps {
  /** This is set if the bytes that were asked about are tiles. */
  format?: TileLayoutName | undefined;
  /** How many bytes were asked about. */
  asked: number;
}

/** Says which of the asked bytes a source is for, unless it is for all. */
function whichBytes(bytes: string, asked: number): string {
  if (asked === 1 || bytes === `0-${asked - 1}`) return "";
  return `For ${/\D/.test(bytes) ? "bytes" : "byte"} ${bytes}. `;
}

export function RomSource({ machine, origin, format, asked }: SourceProps & { origin: Origin }) {
  const { romOffset, length, how, scattered, symbol, address, bank, streamStart, constantIn } = origin;
  const offset = Number(romOffset);
  const tiles = format && romOffset !== null ? tilesOf(origin, format) : undefined;
  const onBus = address && `${inDollars(address)}${bank === undefined ? "" : ` in bank ${bank}`}`;
  const names = [symbol, onBus].filter(Boolean).join(", ");
  const range = `${inDollars(formatAddress(offset))}${length > 1 ? `–${inDollars(formatAddress(offset + length - 1))}` : ""}`;
  return (
    <li>
      <p>
        {HOWS[how]}{" "}
        {how === "constant" && constantIn ? (
          <Instruction machine={machine} code={constantIn} />
        ) : romOffset === null ? (
          "code that is only in RAM"
        ) : (
          <>
            {scattered ? "some of the" : ""} {counted(length, "byte")} of the ROM at{" "}
            <RomLink machine={machine} to={{ offset, length }}>
              {range}
            </RomLink>
            {names && <span class="quiet"> ({names})</span>}
          </>
        )}
      </p>
      <p class="quiet">
        {whichBytes(origin.bytes, asked)}
        {origin.unchanged && "What you write there arrives unchanged. "}
        {streamStart && (
          <>
            The data starts at{" "}
            <RomLink machine={machine} to={{ offset: Number(streamStart) }}>
              {inDollars(streamStart)}
            </RomLink>
            .
          </>
        )}
      </p>
      <Way machine={machine} via={origin.via} />
      {tiles && (
        <Button icon={Image} onClick={() => showRom(machine, tiles)}>
          Open as tiles
        </Button>
      )}
    </li>
  );
}

export function OtherSource({ machine, other, asked }: SourceProps & { other: Other }) {
  const { what, from, frame, bytes, via, constantIn } = other;
  const place = other as MemoryPlace;
  const name = nameOf(place);
  const subject = place.region
    ? { region: place.region, offset: Number(place.offset) }
    : place.address && { address: place.address };
  const goOn = async () => {
    await seek(machine, { frame });
    if (subject) await askOrigin(machine, { title: name ?? "", subjects: [subject] });
  };
  const isUnfinished = from === "unfinished";
  return (
    <li>
      <p>
        {isUnfinished
          ? `The trail stops in frame ${frame.toLocaleString("en")}${name ? `, at ${name}` : ""}.`
          : withNotes("", [what]) || "It was set from outside the game."}{" "}
        {constantIn && <Instruction machine={machine} code={constantIn} />}
      </p>
      <p class="quiet">
        {whichBytes(bytes, asked)}
        {isUnfinished && withNotes("", [what.replace(/ To go further.*/, "")])}
      </p>
      <Way machine={machine} via={via} />
      {isUnfinished && subject && <Button onClick={goOn}>Go back there and follow it further</Button>}
    </li>
  );
}
