import { FileUp, X } from "lucide-preact";
import { VALUE_TYPES } from "../../../worker/memory/reader.ts";
import { Button, chooseFiles, Form, IconButton } from "../../shell/controls.tsx";
import { counted } from "../../shell/format.ts";
import { say } from "../../shell/toasts.tsx";
import { callOn } from "../../tab/person.ts";
import type { PanelProps } from "../panels.tsx";
import { useLive } from "../use-live.ts";

interface Listed {
  symbols: { name: string; address: string; type?: string; value?: number | null }[];
}

export function Variables({ slot }: PanelProps) {
  const { value } = useLive(slot, () => callOn<Listed>(slot, "symbols", { op: "list" }), []);
  const load = async () => {
    for (const file of await chooseFiles()) {
      const { count, notes } = await callOn<{ count: number; notes: string[] }>(
        slot,
        "symbols",
        { op: "load", path: file.name },
        { files: [file] },
      );
      say([`Loaded ${counted(count, "name")}.`, ...notes].join(" "));
    }
  };
  return (
    <>
      <table class="list" aria-label="Variables">
        <tbody>
          {value?.symbols.map(({ name, address, type, value }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class="mono quiet">
                {address} {type}
              </td>
              <td class="mono">{value === null ? "invalid" : value}</td>
              <td>
                <IconButton
                  icon={X}
                  label={`Forget ${name}`}
                  onClick={() => callOn(slot, "symbols", { op: "remove", name })}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <Form clears onSubmit={(fields) => callOn(slot, "symbols", { op: "define", ...fields })}>
        <input name="name" required aria-label="Variable name" placeholder="lives" autocomplete="off" />
        <input name="address" required aria-label="Variable address" placeholder="$17" autocomplete="off" />
        <select name="type" aria-label="Variable type">
          {Object.keys(VALUE_TYPES).map((type) => (
            <option key={type}>{type}</option>
          ))}
        </select>
        <button type="submit">Define</button>
      </Form>
      <div class="row">
        <Button icon={FileUp} onClick={load}>
          Load names from a file
        </Button>
      </div>
    </>
  );
}
