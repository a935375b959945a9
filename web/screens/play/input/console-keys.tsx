import { platformById } from "../../../../worker/platforms/index.ts";
import { buttonLabel } from "../../../panels/common/button-labels.ts";
import { callOn } from "../../../tab/person.ts";
import { Button, Field, Form } from "../../../ui/controls.tsx";
import type { MachineHandle } from "../../../workspace/machine-handle.ts";
import { hold } from "./input-target.ts";
import { isTyping } from "./keyboard.ts";
import { useHold } from "./use-hold.ts";

function Switch({ name }: { name: string }) {
  const handlers = useHold(() => {
    hold("switch", 0, [name]);
    return () => hold("switch", 0, []);
  });
  return <Button {...handlers}>{buttonLabel(name)}</Button>;
}

/** The switches and the keyboard that are on the console itself. */
export function ConsoleKeys({ machine }: { machine: MachineHandle }) {
  const { switches, keyboard } = platformById(machine.run.platform);
  if (!switches && !keyboard) return null;
  return (
    <div class="console-keys row">
      {Object.keys(switches ?? {}).map((name) => (
        <Switch key={name} name={name} />
      ))}
      {keyboard && (
        <>
          <Button
            class="desktop-only"
            aria-pressed={isTyping.value}
            onClick={() => (isTyping.value = !isTyping.value)}
          >
            Use my keys as its keyboard
          </Button>
          <Form
            clears
            onSubmit={({ line = "" }) => callOn(machine, "input", { op: "typeText", text: `${line}\n` })}
          >
            <Field name="line" label="A line to type" hint="A line to type" autocapitalize="off" />
            <button type="submit">Type it</button>
          </Form>
        </>
      )}
    </div>
  );
}
