import type { Signal } from "@preact/signals";
import { FileDown } from "lucide-preact";
import { hexDigits } from "../../../worker/base/hex.ts";
import { TILE_LAYOUTS, type TileLayoutName } from "../../../worker/formats/pictures/tile-layouts.ts";
import { plainError } from "../../actions/wording.ts";
import { download } from "../../tab/person.ts";
import { Button, Choice, FileButton } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import { Picture } from "../../ui/picture.tsx";
import { useStored } from "../common/use-live.ts";
import { callRomPatch } from "./calls.ts";
import type { EditorProps } from "./finder.tsx";
import { useMovingWrite } from "./move-offer.tsx";

const TILES = 128;
const FORMATS = Object.fromEntries(Object.keys(TILE_LAYOUTS).map((name) => [name, name])) as Record<
  TileLayoutName,
  string
>;

interface Props extends EditorProps {
  format: Signal<TileLayoutName>;
  /** "maybe" is for a console that has packed blocks, where it is not known whether one starts at the cursor. */
  packing: "yes" | "no" | "maybe";
}

interface Sheet {
  tiles: number;
  packed?: string;
  unpackedLength?: number;
  truncated?: boolean;
}

/** Shows the tiles that start at the editor's cursor, and lets the person export or replace them. */
export function TileSwap({ format, packing, ...editor }: Props) {
  const { machine, cursor } = editor;
  const { write, offer } = useMovingWrite(editor);
  const read = async () => {
    const place = { offset: cursor.value, format: format.value };
    const length = (TILES * TILE_LAYOUTS[place.format].increment) / 8;
    const blocks = { op: "find", packed: true, offset: place.offset, length: 1 };
    const packed =
      packing === "maybe"
        ? (await callRomPatch<{ count: number }>(machine, blocks)).count > 0
        : packing === "yes";
    const sheet = await callRomPatch<Sheet>(machine, {
      op: "read",
      ...place,
      ...(packed ? { packed } : { length }),
    });
    return { ...sheet, place: { ...place, packed } };
  };
  const { value, error } = useStored(machine, read, [cursor.value, format.value, packing]);
  const sheet = value?.images[0]?.bytes;
  const name = `${machine.run.title} ${hexDigits(value?.place.offset ?? 0, 1).toLowerCase()}.png`;
  return (
    <div class="stack">
      <Choice label="Format" state={format} options={FORMATS} />
      {error && <p class="quiet">{plainError(error)}</p>}
      {value?.packed && (
        <p class="quiet">
          This block of {value.packed.toUpperCase()} unpacks to {counted(value.unpackedLength ?? 0, "byte")}
          {value.truncated && `, of which these are the first ${counted(value.tiles, "tile")}`}. A replacement
          is packed again.
        </p>
      )}
      {sheet && <Picture bytes={sheet} alt="The tiles at the cursor" />}
      <div class="row">
        <Button icon={FileDown} disabled={!sheet} onClick={() => sheet && download(name, sheet)}>
          Save as PNG
        </Button>
        <FileButton
          disabled={!value}
          onFile={(path) => write({ op: "write", ...value?.place, path }, "Replaced the tiles.")}
        >
          Replace from a PNG
        </FileButton>
      </div>
      {offer}
    </div>
  );
}
