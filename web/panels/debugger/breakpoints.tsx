import { X } from "lucide-preact";
import { callOn } from "../../tab/person.ts";
import { Field, Form, IconButton, List, Select } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";

export interface Breakpoint {
  id: number;
  on: string;
  address?: string;
  region?: string;
  offset?: string;
  condition?: string;
}

export function Breakpoints({ machine, breakpoints }: PanelProps & { breakpoints: Breakpoint[] }) {
  return (
    <>
      <List label="Breakpoints">
        {breakpoints.map(({ id, on, address, region, offset, condition }) => (
          <tr key={id}>
            <th scope="row" class="mono">
              {on} {address ?? `${region} ${offset}`} {condition && `if ${condition}`}
            </th>
            <td>
              <IconButton
                icon={X}
                label={`Remove breakpoint ${id}`}
                onClick={() => callOn(machine, "breakpoint", { op: "remove", id })}
              />
            </td>
          </tr>
        ))}
      </List>
      <Form clears onSubmit={(fields) => callOn(machine, "breakpoint", { op: "add", ...fields })}>
        <Select name="on" label="Break on" options={["write", "read", "pc"]} />
        <Field name="address" required label="Breakpoint address" hint="$17 or a name" />
        <Field name="condition" label="Breakpoint condition" hint="value < 3" />
        <button type="submit">Add</button>
      </Form>
    </>
  );
}
