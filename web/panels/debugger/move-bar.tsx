import type { ComponentChildren } from "preact";
import { Button } from "../../ui/controls.tsx";
import { attempt } from "../../ui/toasts.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import type { Move } from "./moves.ts";

interface Props extends PanelProps {
  moves: Move[];
  status: ComponentChildren;
  error: string | undefined;
  children: ComponentChildren;
}

/** A debugging panel's buttons, whose keys work anywhere in the panel, and its line of status. */
export function MoveBar({ machine, moves, status, error, children }: Props) {
  const onKeyDown = (event: KeyboardEvent) => {
    const isTyped = (event.composedPath()[0] as Element).closest("input, select");
    if (isTyped || event.ctrlKey || event.metaKey) return;
    void attempt(() => moves.find(({ key }) => key === event.key)?.run(machine));
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the shortcuts of the buttons inside it
    <div class="stack debugger" tabIndex={-1} onKeyDown={onKeyDown}>
      <div class="row">
        {moves.map(({ key, label, run }) => (
          <Button key={key} title={`${label} (${key})`} onClick={() => run(machine)}>
            {label}
          </Button>
        ))}
      </div>
      <p role="status" class={error ? "error" : ""}>
        {error ?? status}
      </p>
      {children}
    </div>
  );
}
