import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import { groupBy } from "../../../worker/base/group-by.ts";
import type { free } from "../../../worker/features/patching/free.ts";
import { withNotes } from "../../actions/wording.ts";
import { List } from "../../ui/controls.tsx";
import { counted, inDollars } from "../../ui/format.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { Report } from "../common/report.tsx";
import { RomLink } from "../common/rom-link.tsx";
import { callRomPatch } from "./calls.ts";
import { bare } from "./spelling.ts";

type Free = ResultOf<typeof free>;

const MOST_RUNS = 200;
const CONFIDENCES = { high: "safe", medium: "probably safe", low: "may be in use" };

function Runs({ machine, found: { runs, count, safeBytes, notes } }: PanelProps & { found: Free }) {
  const banks = [...groupBy(runs, ({ bank }) => bank)].sort(([a], [b]) => a - b);
  const cut = count > runs.length ? ` These are the best ${runs.length} of ${count} runs.` : "";
  return (
    <>
      <p>{withNotes(`${counted(safeBytes, "byte")} look safe to use.${cut}`, notes)}</p>
      <div class="rom-scroll">
        {banks.map(([bank, inBank]) => (
          <List
            key={bank}
            class="rom-rows"
            label={`Bank ${bank}`}
            caption={banks.length > 1 ? `Bank ${bank}` : undefined}
          >
            {inBank.map(({ offset, address, length, fill, confidence }) => (
              <tr key={offset}>
                <th scope="row">
                  <RomLink machine={machine} to={{ offset: Number(offset), length }}>
                    {bare(offset)}
                  </RomLink>{" "}
                  <span class="mono quiet">{address && inDollars(address)}</span>
                </th>
                <td>
                  {counted(length, "byte")} of <code>{fill}</code>
                </td>
                <td class={confidence === "low" ? "error" : "quiet"}>{CONFIDENCES[confidence]}</td>
              </tr>
            ))}
          </List>
        ))}
      </div>
    </>
  );
}

export function FreeSpace({ machine }: PanelProps) {
  const read = () => callRomPatch<Free>(machine, { op: "free", limit: MOST_RUNS });
  return (
    <Report machine={machine} title="Free space" read={read}>
      {(found) => <Runs machine={machine} found={found} />}
    </Report>
  );
}
