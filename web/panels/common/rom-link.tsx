import type { ComponentChildren } from "preact";
import { type RomVisit, showRom } from "../../actions/show-rom.ts";
import { Button } from "../../ui/controls.tsx";
import type { PanelProps } from "./panel-props.ts";

/** Opens bytes of the ROM file in the Patch panel. */
export function RomLink(props: PanelProps & { to: RomVisit; children: ComponentChildren }) {
  const { machine, to, children } = props;
  return (
    <Button class="link mono" title="Show it in the Patch panel" onClick={() => showRom(machine, to)}>
      {children}
    </Button>
  );
}
