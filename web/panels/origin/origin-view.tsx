import { X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { dollars } from "../../../worker/base/hex.ts";
import type { TileLayoutName } from "../../../worker/formats/pictures/tile-layouts.ts";
import type { PixelPart } from "../../../worker/platforms/contract/data-paths.ts";
import { withNotes } from "../../actions/wording.ts";
import { openPanel } from "../../tab/view.ts";
import { Button, IconButton } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { LoadError } from "../../ui/lazy.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { cancelInquiry, closeInquiry, type Inquiry, inquiry } from "./inquiry.ts";
import { type Origin, type Other, OtherSource, RomSource } from "./sources.tsx";
import "./origin.css";

const PARTS: Record<PixelPart["part"], string> = {
  tile: "Tile data",
  bitmap: "Bitmap",
  map: "Map entry",
  sprite: "Sprite entry",
  colour: "Colour",
};
/** Sources past this many are folded away. */
const FIRST_SOURCES = 3;
const STATES = { tracing: "Replaying the game backwards…", done: "", cancelled: "Cancelled." };

interface Part {
  heading: string | undefined;
  length: number;
  format: TileLayoutName | undefined;
  origins: Origin[];
  others: Other[];
}

const headingOf = (
  part: PixelPart["part"],
  { region, offset }: { region: string; offset: number | string },
) => `${PARTS[part]}, in ${region}+${dollars(Number(offset), 4)}`;

/** A pixel's answer has several parts, and any other answer is one. */
function partsOf({ subject, traced }: Inquiry["answers"][number]): Part[] {
  const { origins, others = [] } = traced;
  if (!("at" in subject)) {
    const { part, format, length = 1 } = subject;
    const heading = part && "region" in subject ? headingOf(part, subject) : undefined;
    return [{ heading, length, format, origins, others }];
  }
  const places = "parts" in traced ? traced.parts : [];
  return places
    .filter(({ part }, at) => places.findIndex((one) => one.part === part) === at)
    .map(({ part, format, ...place }) => ({
      heading: headingOf(part, place),
      length: places.reduce((sum, one) => sum + (one.part === part ? one.length : 0), 0),
      format,
      origins: origins.filter((one) => one.part === part),
      others: others.filter((one) => one.part === part),
    }));
}

function describeDrawn({ sprite, layer, column, row, tile }: Record<string, string | number | undefined>) {
  const ofTile = tile === undefined ? "" : `, with tile ${dollars(Number(tile), 2)}`;
  if (sprite !== undefined) return `Sprite ${sprite} is drawn there${ofTile}.`;
  if (layer === "backdrop") return "Only the backdrop is drawn there.";
  if (layer === undefined) return "";
  return `Layer ${layer} is drawn there${column === undefined ? "" : `, at column ${column}, row ${row}`}${ofTile}.`;
}

function PartView({ machine, part }: PanelProps & { part: Part }) {
  const shared = { machine, format: part.format, asked: part.length };
  const inRom = (origins: Origin[]) =>
    origins.map((origin) => <RomSource key={origin} {...shared} origin={origin} />);
  // A byte that only chose another matters less than a source that is not in the ROM.
  const sources = [
    ...inRom(part.origins.filter(({ how }) => how !== "index")),
    ...part.others.map((other) => <OtherSource key={other} {...shared} other={other} />),
    ...inRom(part.origins.filter(({ how }) => how === "index")),
  ];
  return (
    <>
      {part.heading && <h3>{part.heading}</h3>}
      {sources.length === 0 && <p class="quiet">No source is listed for it.</p>}
      <ul>{sources.slice(0, FIRST_SOURCES)}</ul>
      {sources.length > FIRST_SOURCES && (
        <details>
          <summary>{counted(sources.length - FIRST_SOURCES, "more source")}</summary>
          <ul>{sources.slice(FIRST_SOURCES)}</ul>
        </details>
      )}
    </>
  );
}

function Answer({ machine, answer }: PanelProps & { answer: Inquiry["answers"][number] }) {
  const { traced } = answer;
  const { origins, count, notes } = traced;
  const cut = count > origins.length ? `These are ${origins.length} of ${count} sources in the ROM.` : "";
  return (
    <>
      {"drawn" in traced && <p>{describeDrawn(traced.drawn)}</p>}
      {partsOf(answer).map((part) => (
        <PartView key={part.heading} machine={machine} part={part} />
      ))}
      <p class="quiet">{withNotes(cut, notes)}</p>
    </>
  );
}

/** Shows the answer to "Where did this come from?", in the panel that asked. */
export function OriginView({ machine }: PanelProps) {
  const shown = inquiry.value;
  const section = useRef<HTMLElement>(null);
  useEffect(
    () => section.current?.scrollIntoView({ block: "nearest" }),
    [shown?.subjects, shown?.answers[0]],
  );
  if (shown?.run !== machine.run.id || shown.panel !== openPanel.value) return null;
  const { title, frame, caveat, answers, state, error } = shown;
  return (
    <section ref={section} class="origin" aria-label="Where it came from">
      <div class="row">
        <h2 class="grow">Where it came from</h2>
        {state === "tracing" && <Button onClick={cancelInquiry}>Cancel</Button>}
        <IconButton icon={X} label="Close the answer" onClick={closeInquiry} />
      </div>
      <p role="status">
        {title}, at frame {frame.toLocaleString("en")}. {STATES[state]}
      </p>
      {caveat && <p class="quiet">{caveat}</p>}
      {answers.map((answer) => (
        <Answer key={answer} machine={machine} answer={answer} />
      ))}
      <LoadError error={error} />
    </section>
  );
}
