import { useState } from "preact/hooks";
import { callOn } from "../../tab/person.ts";
import { Button, Form } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";

interface Made {
  target: string;
  address: string;
  codes: Record<string, string>;
}

const LABELS: Record<string, string> = {
  gameGenie: "Game Genie",
  gameShark: "GameShark",
  gameSharkRaw: "GameShark, plain",
  actionReplay: "Action Replay",
  actionReplayRaw: "Action Replay, plain",
  codeBreaker: "CodeBreaker",
  physical: "Physical address",
  raw: "Raw",
};

export const labelOf = (format: string): string => LABELS[format] ?? format;

export function MakeCode({ machine }: PanelProps) {
  const [made, setMade] = useState<Made>();
  return (
    <>
      <h2>Make a code</h2>
      <Form
        onSubmit={async (fields) => {
          setMade(undefined);
          setMade(await callOn<Made>(machine, "cheats", { op: "make", ...fields }));
        }}
      >
        <input
          name="address"
          required
          aria-label="Address to change"
          placeholder="lives or $17"
          autocomplete="off"
        />
        <input
          name="value"
          required
          aria-label="Value to put there"
          placeholder="9 or $FF"
          autocomplete="off"
        />
        <button type="submit">Make</button>
      </Form>
      {made && (
        <table class="list cheats" aria-label="Codes made">
          <caption class="quiet">
            For {made.target} at {made.address}
          </caption>
          <tbody>
            {Object.entries(made.codes).map(([format, code]) => (
              <tr key={format}>
                <th scope="row">{labelOf(format)}</th>
                <td class="mono">{code}</td>
                <td>
                  <Button
                    aria-label={`Use ${code}`}
                    onClick={() => callOn(machine, "cheats", { op: "apply", code, format })}
                  >
                    Use
                  </Button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
