import { useSignal } from "@preact/signals";
import type { RomOverview } from "../../../worker/features/patching/overview.ts";
import { LoadError } from "../../ui/lazy.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { type Table, useRomPatch } from "./calls.ts";
import { Changes, Waiting } from "./changes.tsx";
import { Facts } from "./facts.tsx";
import { Finder } from "./finder.tsx";
import { RomEditor } from "./rom-editor.tsx";
import { TileSwap } from "./tile-swap.tsx";

export function Panel({ machine }: PanelProps) {
  const editor = { machine, cursor: useSignal(0), table: useSignal<Table>(undefined) };
  const showsTiles = useSignal(false);
  const { value: rom, error } = useRomPatch<RomOverview>(machine, { op: "info" }, []);
  if (!rom) return <LoadError error={error} />;
  return (
    <>
      <Waiting {...editor} rom={rom} />
      <h2>Find</h2>
      <Finder {...editor} />
      <h2>Edit</h2>
      <RomEditor {...editor} size={rom.size} />
      <details class="rom-tiles" onToggle={(event) => (showsTiles.value = event.currentTarget.open)}>
        <summary>Tiles</summary>
        {showsTiles.value && <TileSwap {...editor} usual={rom.tileFormat} />}
      </details>
      <h2>Changes</h2>
      <Changes {...editor} rom={rom} />
      <details>
        <summary>Header and hashes</summary>
        <Facts rom={rom} />
      </details>
    </>
  );
}
