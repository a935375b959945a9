import { Gamepad2, Pause, Play } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import type { ArcadeMachine } from "../../../worker/base/protocol/arcade.ts";
import type { Arcades } from "../../link/arcades.ts";
import { FeedPanel } from "../../panels/feed/feed-panel.tsx";
import { feed } from "../../tab/tab.ts";
import { Button, IconButton } from "../../ui/controls.tsx";
import { showControls } from "../play/input/controls-dialog.tsx";
import { type InputTarget, sendInputTo } from "../play/input/input-target.ts";
import { useHold } from "../play/input/use-hold.ts";
import { Machines } from "../play/machines.tsx";
import { StreamedScreen } from "../play/streamed-screen.tsx";
import { arcadeControls } from "./arcade-controls.ts";

interface Props {
  arcades: Arcades;
  machine: ArcadeMachine;
}

function Input({ field, press }: { field: string; press(field: string, isDown: boolean): void }) {
  const handlers = useHold(() => {
    press(field, true);
    return () => press(field, false);
  });
  return <Button {...handlers}>{field}</Button>;
}

function inputTargetOf(machine: ArcadeMachine, press: (field: string, isDown: boolean) => void): InputTarget {
  const held = new Map<string, string[]>();
  const down = () => new Set([...held.values()].flat());
  return {
    controls: arcadeControls(machine),
    send(port, buttons, holder) {
      const before = down();
      held.set(`${port} ${holder}`, buttons);
      const now = down();
      for (const field of new Set([...before, ...now]))
        if (before.has(field) !== now.has(field)) press(field, now.has(field));
    },
  };
}

export function ArcadeStage({ arcades, machine }: Props) {
  const { id, title, frame, isRunning, aspect, inputs } = machine;
  const press = (field: string, isDown: boolean) => arcades.command({ kind: "input", id, field, isDown });
  const run = (isRunning: boolean) => arcades.command({ kind: "run", id, isRunning });
  const inputTarget = useMemo(() => inputTargetOf(machine, press), [id]);
  useEffect(() => sendInputTo(inputTarget), [inputTarget]);
  useEffect(() => {
    arcades.watched.value = id;
    return () => (arcades.watched.value = undefined);
  }, [id]);
  const picture = arcades.picture.value;
  return (
    <div class="workbench">
      <section class="stage" aria-label="Stage">
        <Machines />
        <div class="monitors">
          <StreamedScreen
            title={title}
            aspect={aspect}
            image={picture?.id === id ? picture.png : undefined}
          />
        </div>
        <div class="console-keys row">
          {[...new Set(inputs.map(({ name }) => name))].map((name) => (
            <Input key={name} field={name} press={press} />
          ))}
        </div>
        <div class="toolbar">
          <div class="row">
            <IconButton
              class="icon primary"
              icon={isRunning ? Pause : Play}
              label={isRunning ? "Pause" : "Play"}
              onClick={() => run(!isRunning)}
            />
            <span class="frame-counter quiet">frame {frame}</span>
          </div>
          <IconButton icon={Gamepad2} label="Controls" onClick={() => showControls(inputTarget.controls)} />
        </div>
      </section>
      <section class="panels" aria-label="Feed">
        <div class="tab-panel">
          <FeedPanel entries={feed.entries} />
        </div>
      </section>
    </div>
  );
}
