import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { Xref } from "../../../worker/features/disassembly/references.ts";
import type { routine } from "../../../worker/features/disassembly/routine.ts";
import { callOn } from "../../tab/person.ts";
import { Button, List } from "../../ui/controls.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import { counted, inDollars } from "../../ui/format.ts";
import { Picture } from "../../ui/picture.tsx";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { Report } from "../common/report.tsx";
import type { Line } from "./lines.tsx";

type Routine = ResultOf<typeof routine>;
type References = { xrefs: Xref[]; count: number };

const MOST_REFERENCES = 200;

function ReferenceList({ machine, xrefs, count }: PanelProps & References) {
  if (count === 0) return <p class="quiet">No known code leads here or names it.</p>;
  return (
    <List
      label="References"
      caption={count > xrefs.length ? `The first ${xrefs.length} of ${count}` : undefined}
    >
      {xrefs.map((xref) => (
        <tr key={xref.romOffset ?? xref.pc}>
          <th scope="row">
            <CodeLink machine={machine} to={xref}>
              {xref.symbol ?? inDollars(xref.pc)}
            </CodeLink>
          </th>
          <td class="mono">{xref.instruction ?? `An entry of a ${xref.kind}`}</td>
          <td class="quiet">
            {xref.bankUnknown ? "may mean another bank" : xref.ran ? "has run" : "has not run"}
          </td>
        </tr>
      ))}
    </List>
  );
}

function RoutineFacts({ machine, facts }: PanelProps & { facts: Routine }) {
  const calls = { "Called by": facts.callers, Calls: facts.callees };
  const touched = { Variables: facts.variables, Hardware: facts.hardware, Data: facts.data };
  return (
    <>
      <p>
        <CodeLink machine={machine} to={facts}>
          {facts.name ?? inDollars(facts.pc)}
        </CodeLink>{" "}
        has {counted(facts.count, "instruction")}, and play has run {facts.countRun}.
      </p>
      <dl class="routine-facts">
        {Object.entries(calls).map(
          ([title, rows = []]) =>
            rows.length > 0 && (
              <div key={title}>
                <dt>{title}</dt>
                {rows.map((row) => (
                  <dd key={`${row.bank} ${row.pc}`} class={row.ran ? "" : "found"}>
                    {row.bankUnknown ? (
                      `${inDollars(row.pc)} in some bank`
                    ) : (
                      <CodeLink machine={machine} to={row}>
                        {row.name ?? inDollars(row.pc)}
                      </CodeLink>
                    )}
                  </dd>
                ))}
              </div>
            ),
        )}
        {Object.entries(touched).map(
          ([title, rows = []]) =>
            rows.length > 0 && (
              <div key={title}>
                <dt>{title}</dt>
                {rows.map(({ name, address, access }) => (
                  <dd key={address} class="mono">
                    {name ?? inDollars(address)} <span class="quiet">{access}</span>
                  </dd>
                ))}
              </div>
            ),
        )}
      </dl>
    </>
  );
}

function CallGraph({ bytes }: { bytes: Uint8Array }) {
  const picture = <Picture bytes={bytes} alt="The routines that call this one, and that it calls" />;
  return (
    <Button class="call-graph" title="Enlarge it" onClick={() => showDialog("Call graph", picture)}>
      {picture}
    </Button>
  );
}

/** What leads to a line, and the routine that it is in. */
export function Relations({ machine, line }: PanelProps & { line: Line }) {
  const place = line.romOffset ? { offset: line.romOffset } : { address: line.address };
  const ask = <Result,>(op: string, args = {}) =>
    callOn<Result>(machine, "disasm", { op, ...place, ...args });
  const shared = { machine, subject: line.romOffset ?? line.address };
  return (
    <>
      <Report
        {...shared}
        title="What leads here"
        read={() => ask<References>("xrefs", { limit: MOST_REFERENCES })}
      >
        {(references) => <ReferenceList {...references} machine={machine} />}
      </Report>
      <Report {...shared} title="This routine" read={() => ask<Routine>("routine", { limit: 1 })}>
        {(facts) => <RoutineFacts machine={machine} facts={facts} />}
      </Report>
      <Report {...shared} title="Call graph" read={() => ask("callGraph")}>
        {({ images: [graph] }) => graph && <CallGraph bytes={graph.bytes} />}
      </Report>
    </>
  );
}
