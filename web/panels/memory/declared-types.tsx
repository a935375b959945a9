import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import { type Fields, Form, List } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { Forget } from "./forget.tsx";

export interface ListedType {
  name: string;
  own?: true;
  size?: number;
  members?: string[];
  error?: string;
}

const EXAMPLE = "struct Coin { uint8_t x, y; };\n__at(0x0300) struct Coin coins[8];";

export function DeclaredTypes({ machine, types }: PanelProps & { types: ListedType[] }) {
  const declare = async ({ source }: Fields) => {
    const declared = await callOn<Undoable>(machine, "symbols", {
      op: "declare",
      source,
    });
    sayDone("Declared.", declared);
  };
  return (
    <details>
      <summary>C types</summary>
      <List label="C types">
        {types
          .filter(({ own }) => own)
          .map(({ name, size, members, error }) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td class={error ? "error" : "mono quiet"}>{error ?? members?.join("; ")}</td>
              <td class="quiet">{size !== undefined && `${size}\u00a0B`}</td>
              <td>
                <Forget machine={machine} name={name} />
              </td>
            </tr>
          ))}
      </List>
      <Form clears class="stack" onSubmit={declare}>
        <textarea
          class="mono"
          name="source"
          required
          rows={4}
          spellcheck={false}
          aria-label="C declarations"
          placeholder={EXAMPLE}
        />
        <button type="submit">Declare</button>
      </Form>
    </details>
  );
}
