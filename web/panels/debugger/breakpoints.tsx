import { X } from "lucide-preact";
import { splitFileAndLine } from "../../../worker/base/protocol/code-location.ts";
import { callOn } from "../../tab/person.ts";
import { Field, Form, IconButton, List, Select } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";

export interface Breakpoint {
  id: number;
  on: string;
  address?: string;
  region?: string;
  offset?: string;
  name?: string;
  source?: string;
  condition?: string;
  log?: string;
  unbound?: string;
}

function labelOf({ on, address, region, offset, name, source, condition, log }: Breakpoint): string {
  const place = name ?? source ?? address ?? `${region} ${offset}`;
  return [on, place, condition && `if ${condition}`, log && `prints "${log}"`].filter(Boolean).join(" ");
}

export function Breakpoints({ machine, breakpoints }: PanelProps & { breakpoints: Breakpoint[] }) {
  // A line can only be run, so it needs no choice from the list.
  const add = ({ on, ...fields }: Record<string, string | undefined>) =>
    callOn(machine, "breakpoint", { op: "add", on: splitFileAndLine(fields.address) ? "pc" : on, ...fields });
  return (
    <>
      <List label="Breakpoints">
        {breakpoints.map((breakpoint) => (
          <tr key={breakpoint.id}>
            <th scope="row" class="mono">
              {labelOf(breakpoint)}
              {breakpoint.unbound && <div class="quiet">Unbound. {breakpoint.unbound}</div>}
            </th>
            <td>
              <IconButton
                icon={X}
                label={`Remove breakpoint ${breakpoint.id}`}
                onClick={() => callOn(machine, "breakpoint", { op: "remove", id: breakpoint.id })}
              />
            </td>
          </tr>
        ))}
      </List>
      <Form clears onSubmit={add}>
        <Select name="on" label="Break on" options={["write", "read", "pc"]} />
        <Field name="address" required label="Breakpoint address" hint="main.c:61, a name or $17" />
        <Field name="condition" label="Breakpoint condition" hint="value < 3" />
        <Field name="log" label="Message to print instead of stopping" hint="x={hero.x}" />
        <button type="submit">Add</button>
      </Form>
    </>
  );
}
