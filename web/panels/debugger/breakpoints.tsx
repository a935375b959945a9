import { X } from "lucide-preact";
import { callOn } from "../../tab/person.ts";
import { Form, IconButton } from "../../ui/controls.tsx";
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
      <table class="list" aria-label="Breakpoints">
        <tbody>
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
        </tbody>
      </table>
      <Form clears onSubmit={(fields) => callOn(machine, "breakpoint", { op: "add", ...fields })}>
        <select name="on" aria-label="Break on">
          {["write", "read", "pc"].map((on) => (
            <option key={on}>{on}</option>
          ))}
        </select>
        <input
          name="address"
          required
          aria-label="Breakpoint address"
          placeholder="$17 or a name"
          autocomplete="off"
        />
        <input
          name="condition"
          aria-label="Breakpoint condition"
          placeholder="value < 3"
          autocomplete="off"
        />
        <button type="submit">Add</button>
      </Form>
    </>
  );
}
