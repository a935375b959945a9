import type { PanelProps } from "../common/panel-props.ts";

export function WholeRom(_: PanelProps) {
  return null;
}
