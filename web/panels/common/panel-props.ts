import type { MachineHandle } from "../../workspace/machine-handle.ts";

export interface PanelProps {
  machine: MachineHandle;
}
