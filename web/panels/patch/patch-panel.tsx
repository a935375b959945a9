import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { RomOverview } from "../../../worker/features/patching/overview.ts";
import { type RomVisit, romVisit } from "../../actions/show-rom.ts";
import { LoadError } from "../../ui/lazy.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { type Table, useRomPatch } from "./calls.ts";
import { Changes, Waiting } from "./changes.tsx";
import { Facts } from "./facts.tsx";
import { Finder } from "./finder.tsx";
import { FreeSpace } from "./free-space.tsx";
import { History } from "./history.tsx";
import { PackedBlocks } from "./packed-blocks.tsx";
import { Pointers } from "./pointers.tsx";
import { RomEditor } from "./rom-editor.tsx";
import { TileSwap } from "./tile-swap.tsx";

function Patcher({ machine, rom }: PanelProps & { rom: RomOverview }) {
  const editor = { machine, cursor: useSignal(0), table: useSignal<Table>(undefined) };
  const showsTiles = useSignal(false);
  const format = useSignal(rom.tileFormat);
  const visited = useSignal<RomVisit | undefined>(undefined);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    const visit = romVisit.value;
    if (visit?.game !== machine.run.game) return;
    [romVisit.value, visited.value, editor.cursor.value] = [undefined, visit, visit.offset];
    showsTiles.value = visit.tiles !== undefined;
    format.value = visit.tiles?.format ?? format.value;
    heading.current?.scrollIntoView();
  }, [romVisit.value]);
  const isPacked = visited.value?.offset === editor.cursor.value && visited.value.tiles?.isPacked;
  return (
    <>
      <Waiting {...editor} rom={rom} />
      <h2>Find</h2>
      <Finder {...editor} />
      <h2 ref={heading}>Edit</h2>
      <RomEditor {...editor} size={rom.size} marked={visited.value} />
      <History machine={machine} rom={rom} />
      <details
        class="rom-tiles"
        open={showsTiles.value}
        onToggle={(event) => (showsTiles.value = event.currentTarget.open)}
      >
        <summary>Tiles</summary>
        {showsTiles.value && (
          <TileSwap
            {...editor}
            format={format}
            packing={isPacked ? "yes" : rom.packedFormats ? "maybe" : "no"}
          />
        )}
      </details>
      {rom.packedFormats && <PackedBlocks machine={machine} />}
      <Pointers {...editor} />
      <FreeSpace machine={machine} />
      <h2>Changes</h2>
      <Changes {...editor} rom={rom} />
      <details>
        <summary>Header and hashes</summary>
        <Facts rom={rom} />
      </details>
    </>
  );
}

export function Panel({ machine }: PanelProps) {
  const { value: rom, error } = useRomPatch<RomOverview>(machine, { op: "info" }, []);
  return rom ? <Patcher machine={machine} rom={rom} /> : <LoadError error={error} />;
}
