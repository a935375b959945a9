import { callOn } from "../../tab/person.ts";
import { Button } from "../../ui/controls.tsx";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import type { Breakpoint } from "./breakpoints.tsx";

export interface Line {
  address: string;
  text: string;
  bytes?: string;
  label?: string;
  romOffset?: string;
  comment?: string;
}

/** `behind` holds the instructions that ran last, and `ahead` starts with the one that runs next. */
export function Listing({
  machine,
  behind,
  ahead,
  breakpoints,
}: PanelProps & { behind: Line[]; ahead: Line[]; breakpoints: Breakpoint[] }) {
  const row = ({ address, romOffset, text, label, comment }: Line, at: number) => {
    const set = breakpoints.find((breakpoint) => breakpoint.on === "pc" && breakpoint.address === address);
    const toggle = () =>
      callOn(machine, "breakpoint", set ? { op: "remove", id: set.id } : { op: "add", on: "pc", address });
    return (
      <tr key={at} class={at < behind.length ? "quiet" : ""} aria-current={at === behind.length}>
        <td>
          <Button
            class="gutter"
            aria-label={`Break at ${address}`}
            aria-pressed={set !== undefined}
            onClick={toggle}
          />
        </td>
        <th scope="row">
          <CodeLink machine={machine} to={{ pc: address, romOffset }}>
            {address.slice(2)}
          </CodeLink>
        </th>
        <td>
          {text}
          {comment && <span class="quiet"> ; {comment}</span>}
        </td>
        <td class="quiet">{label}</td>
      </tr>
    );
  };
  return (
    <table class="code" aria-label="Code">
      <tbody>{[...behind, ...ahead].map(row)}</tbody>
    </table>
  );
}
