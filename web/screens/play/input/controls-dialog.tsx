import { useSignal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { buttonLabel, keyLabel, padLabel } from "../../../panels/common/button-labels.ts";
import { Button, Select } from "../../../ui/controls.tsx";
import { showDialog } from "../../../ui/dialog.tsx";
import { Tabs } from "../../../ui/tabs.tsx";
import { type Binding, bindingsOf, type Device, rebind, resetBindings } from "./bindings.ts";
import { gamepadPorts, gamepads, onNextControl, setUpPad } from "./gamepads.ts";
import type { Controls } from "./input-target.ts";
import { isStandard, needsSetUp } from "./pad-layouts.ts";

const DEVICES = {
  key: { name: "Keyboard", label: keyLabel },
  pad: { name: "Gamepad", label: padLabel },
};

function Rebinder({ platform, binding, device }: { platform: Controls; binding: Binding; device: Device }) {
  const isListening = useSignal(false);
  const take = (control?: string) => {
    if (control !== undefined) rebind(platform, binding, device, control);
    isListening.value = false;
  };
  useLayoutEffect(
    () => (isListening.value && device === "pad" ? onNextControl(take) : undefined),
    [isListening.value],
  );
  const onKeyDown = (event: KeyboardEvent) => {
    if (!isListening.value || event.code === "Tab") return;
    event.preventDefault();
    take(event.code === "Delete" ? "" : event.code === "Escape" || device === "pad" ? undefined : event.code);
  };
  const text = isListening.value ? "Press one…" : DEVICES[device].label(binding[device]) || "None";
  return (
    <button
      type="button"
      aria-label={`${DEVICES[device].name} for ${buttonLabel(binding.button)}: ${text}`}
      aria-pressed={isListening.value}
      onClick={({ currentTarget }) => {
        // Safari does not focus a button that is clicked.
        currentTarget.focus();
        isListening.value = true;
      }}
      onKeyDown={onKeyDown}
      onKeyUp={(event) => event.code === "Space" && binding.key === "Space" && event.preventDefault()}
      onBlur={() => take()}
    >
      {text}
    </button>
  );
}

function GamepadPorts({ platform: { ports } }: { platform: Controls }) {
  if (gamepads.value.length === 0) return <p class="quiet">Press a button on a gamepad to connect it.</p>;
  return gamepads.value.map((pad, order) => (
    <div key={`${order} ${pad.id}`} class="row spread">
      {pad.id}
      {!isStandard(pad) && (
        <Button onClick={() => setUpPad(pad.id)}>{needsSetUp(pad) ? "Set it up" : "Set it up again"}</Button>
      )}
      <Select
        label={`Port of ${pad.id}`}
        value={(gamepadPorts.value[order] ?? order) % ports.length}
        options={ports.map(({ name }, index) => [String(index), name])}
        choose={(port) => (gamepadPorts.value = { ...gamepadPorts.value, [order]: Number(port) })}
      />
    </div>
  ));
}

function Bindings({ platform }: { platform: Controls }) {
  const port = useSignal("0");
  return (
    <div class="stack">
      <Tabs
        label="Port"
        chosen={port}
        tabs={Object.fromEntries(platform.ports.map(({ name }, index) => [index, name]))}
      >
        <table class="list bindings">
          <thead>
            <tr>
              <th>Button</th>
              <th>Keyboard</th>
              <th>Gamepad</th>
            </tr>
          </thead>
          <tbody>
            {bindingsOf(platform)
              .filter((binding) => binding.port === Number(port.value))
              .map((binding) => (
                <tr key={`${binding.port} ${binding.button}`}>
                  <th scope="row">{buttonLabel(binding.button)}</th>
                  <td>
                    <Rebinder platform={platform} binding={binding} device="key" />
                  </td>
                  <td>
                    <Rebinder platform={platform} binding={binding} device="pad" />
                  </td>
                </tr>
              ))}
          </tbody>
        </table>
      </Tabs>
      <GamepadPorts platform={platform} />
      <div class="row spread">
        <p class="quiet">Choose one, then press its new key. Delete clears it.</p>
        <Button onClick={() => resetBindings(platform)}>Restore defaults</Button>
      </div>
    </div>
  );
}

export function showControls(platform: Controls): void {
  showDialog(`${platform.name} controls`, <Bindings platform={platform} />);
}
