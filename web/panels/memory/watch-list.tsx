import { X } from "lucide-preact";
import type { Json } from "../../../worker/base/expressions/show-value.ts";
import { dollars } from "../../../worker/base/hex.ts";
import { callOn } from "../../tab/person.ts";
import { Field, Form, IconButton, List } from "../../ui/controls.tsx";
import { preference } from "../../ui/preference.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";

/** The watched expressions of each game. */
const watches = preference<Record<string, string[]>>("watches", {});

function evaluate(
  machine: MachineHandle,
  expression: string,
): Promise<{ values: [Json]; details?: [{ type: string; shown?: string }]; notes?: string[] }> {
  return callOn(machine, "memory", { op: "evaluate", expressions: [expression] });
}

function keep({ run: { game } }: MachineHandle, change: (before: string[]) => string[]): void {
  watches.value = { ...watches.value, [game]: [...new Set(change(watches.value[game] ?? []))] };
}

export async function addWatch(machine: MachineHandle, expression: string): Promise<void> {
  await evaluate(machine, expression);
  keep(machine, (before) => [...before, expression]);
}

function Watch({ machine, expression }: PanelProps & { expression: string }) {
  const { value: result, error } = useLive(machine, () => evaluate(machine, expression), [expression]);
  const value = result?.values[0];
  const details = result?.details?.[0];
  const shown =
    typeof value === "object" && value !== null
      ? JSON.stringify(value, null, 1).replace(/"(\w+|…)":/g, "$1:")
      : value;
  return (
    <tr>
      <th scope="row">
        <code>{expression}</code>
        {result?.notes && <div class="quiet">{result.notes.join(" ")}</div>}
      </th>
      <td class={error ? "error" : "mono"}>{error ?? details?.shown ?? shown}</td>
      <td class="mono quiet">{Number.isInteger(value) ? dollars(Number(value), 1) : details?.type}</td>
      <td>
        <IconButton
          icon={X}
          label={`Stop watching ${expression}`}
          onClick={() => keep(machine, (before) => before.filter((other) => other !== expression))}
        />
      </td>
    </tr>
  );
}

export function WatchList({ machine }: PanelProps) {
  return (
    <>
      <List label="Watches">
        {watches.value[machine.run.game]?.map((expression) => (
          <Watch key={expression} machine={machine} expression={expression} />
        ))}
      </List>
      <Form clears onSubmit={({ expression = "" }) => addWatch(machine, expression)}>
        <Field
          name="expression"
          required
          label="An expression to watch"
          hint="lives, hero.x, u8[$17], or any expression"
        />
        <button type="submit">Watch</button>
      </Form>
    </>
  );
}
