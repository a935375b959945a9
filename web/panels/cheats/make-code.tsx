import { useState } from "preact/hooks";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { make } from "../../../worker/features/cheats/commands.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Field, Form, List } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";

type Made = ResultOf<typeof make>;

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
        <Field name="address" required label="Address to change" hint="lives or $17" />
        <Field name="value" required label="Value to put there" hint="9 or $FF" />
        <button type="submit">Make</button>
      </Form>
      {made && (
        <List class="cheats" label="Codes made" caption={`For ${made.target} at ${made.address}`}>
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
        </List>
      )}
    </>
  );
}
