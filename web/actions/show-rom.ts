/** Lets any panel open the Patch panel at a place in the ROM file. */
import { signal } from "@preact/signals";
import type { TileLayoutName } from "../../worker/formats/pictures/tile-layouts.ts";
import { openPanel } from "../tab/view.ts";
import type { MachineHandle } from "../workspace/machine-handle.ts";

export interface RomVisit {
  offset: number;
  /** This many bytes are marked in the editor. */
  length?: number | undefined;
  /** This is set if the bytes are to be shown as tiles. Without a `format`, they have the console's usual one. */
  tiles?: { format?: TileLayoutName | undefined; isPacked?: boolean | undefined } | undefined;
}

/** The place that the Patch panel has yet to go to. */
export const romVisit = signal<(RomVisit & { game: string }) | undefined>(undefined);

export function showRom({ run: { game } }: MachineHandle, visit: RomVisit): void {
  [romVisit.value, openPanel.value] = [{ ...visit, game }, "patch"];
}
