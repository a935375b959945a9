import type { ComponentChildren } from "preact";
import { showCode } from "../../actions/show-code.ts";
import { Button } from "../../ui/controls.tsx";
import type { PanelProps } from "./panel-props.ts";

interface Props extends PanelProps {
  /** The offset is used where there is one, since it tells the bank. */
  to: { pc: string; bank?: number | undefined; romOffset?: string | null | undefined };
  children: ComponentChildren;
}

/** Opens an instruction in the Code panel. */
export function CodeLink({ machine, to: { pc, bank, romOffset }, children }: Props) {
  return (
    <Button
      class="link mono"
      title="Show it in the Code panel"
      onClick={() => showCode(machine, romOffset ? { offset: romOffset } : { address: pc, bank })}
    >
      {children}
    </Button>
  );
}
