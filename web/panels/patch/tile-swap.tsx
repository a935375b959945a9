import { useSignal } from "@preact/signals";
import { FileDown } from "lucide-preact";
import { hexDigits } from "../../../worker/base/hex.ts";
import type { Image } from "../../../worker/base/protocol/wire.ts";
import { TILE_LAYOUTS, type TileLayoutName } from "../../../worker/formats/pictures/tile-layouts.ts";
import { download } from "../../tab/person.ts";
import { Button, Choice, FileButton } from "../../ui/controls.tsx";
import { Picture } from "../../ui/picture.tsx";
import { act, useRomPatch } from "./calls.ts";
import type { EditorProps } from "./finder.tsx";

const TILES = 128;
const FORMATS = Object.fromEntries(Object.keys(TILE_LAYOUTS).map((name) => [name, name])) as Record<
  TileLayoutName,
  string
>;

/** Shows the tiles that start at the editor's cursor, and lets the person export or replace them. */
export function TileSwap({ machine, cursor, usual }: EditorProps & { usual: TileLayoutName }) {
  const format = useSignal(usual);
  const place = { offset: cursor.value, format: format.value };
  const length = (TILES * TILE_LAYOUTS[format.value].increment) / 8;
  const { value, error } = useRomPatch<{ images: Image[] }>(machine, { op: "read", ...place, length }, [
    place.offset,
    place.format,
  ]);
  const sheet = value?.images[0]?.bytes;
  return (
    <div class="stack">
      <Choice label="Format" state={format} options={FORMATS} />
      {error && <p class="quiet">{error}</p>}
      {sheet && <Picture bytes={sheet} alt="The tiles at the cursor" />}
      <div class="row">
        <Button
          icon={FileDown}
          disabled={!sheet}
          onClick={() =>
            sheet && download(`${machine.run.title} ${hexDigits(place.offset, 1).toLowerCase()}.png`, sheet)
          }
        >
          Save as PNG
        </Button>
        <FileButton onFile={(path) => act(machine, { op: "write", ...place, path }, "Replaced the tiles.")}>
          Replace from a PNG
        </FileButton>
      </div>
    </div>
  );
}
