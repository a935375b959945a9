import { callOn } from "../../tab/person.ts";
import { Button } from "../../ui/controls.tsx";
import { useAsync } from "../../ui/use-async.ts";
import type { PanelProps } from "../common/panel-props.ts";
import type { Breakpoint } from "./breakpoints.tsx";

const SOURCE_LINES_AROUND = 4;

export interface Line {
  address: string;
  text: string;
  bytes?: string;
  label?: string;
}

/** `behind` holds the instructions that ran last, and `ahead` starts with the one that runs next. */
export function Listing({
  machine,
  behind,
  ahead,
  breakpoints,
}: PanelProps & { behind: Line[]; ahead: Line[]; breakpoints: Breakpoint[] }) {
  const row = ({ address, text, label }: Line, at: number) => {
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
        <th scope="row">{address.slice(2)}</th>
        <td>{text}</td>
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

/** `at` is "file:line". */
export function Source({ machine, at }: PanelProps & { at: string }) {
  const [, file = "", number] = /^(.*):(\d+)$/.exec(at) ?? [];
  const { value: text } = useAsync(() => machine.use((service) => service.sourceText(file)), [file]);
  const line = Number(number);
  const first = Math.max(1, line - SOURCE_LINES_AROUND);
  return (
    <>
      <h2>Source: {at}</h2>
      {text === undefined && <p class="quiet">Its text was not beside the symbol file.</p>}
      <table class="code" aria-label="Source">
        <tbody>
          {text
            ?.split(/\r?\n/)
            .slice(first - 1, line + SOURCE_LINES_AROUND)
            .map((written, index) => (
              <tr key={first + index} aria-current={first + index === line}>
                <th scope="row">{first + index}</th>
                <td>{written}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </>
  );
}
