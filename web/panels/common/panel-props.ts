import type { Slot } from "../../workspace/machine-handle.ts";

export interface PanelProps {
  slot: Slot;
}
