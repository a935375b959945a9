import { Fragment } from "preact";
import type { AnalysedLine } from "../../../worker/features/disassembly/analysed-listing.ts";
import { Button } from "../../ui/controls.tsx";
import { inDollars } from "../../ui/format.ts";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";

/** A listing without analysis has no `kind` and no `to`. */
export type Line = Pick<AnalysedLine, "address" | "bytes" | "text"> & Partial<AnalysedLine>;

const KINDS: Record<string, string> = {
  found: "This has not run in any play.",
  data: "This is data.",
  unknown: "Nothing is known to run or read this.",
};

function Row({
  machine,
  line,
  isChosen,
  choose,
}: PanelProps & { line: Line; isChosen: boolean; choose(): void }) {
  const { address, text, kind = "", comment, to = [] } = line;
  return (
    <tr class={kind} aria-current={isChosen}>
      <th scope="row">{address.slice(2)}</th>
      <td>
        <Button class="text" title={KINDS[kind]} onClick={choose}>
          {text}
          {comment && <span class="comment"> ; {comment}</span>}
        </Button>
      </td>
      <td class="targets">
        {to
          .filter(({ romOffset }) => romOffset)
          .map(({ address: pc, romOffset, name }) => (
            <CodeLink key={romOffset} machine={machine} to={{ pc, romOffset }}>
              → {name ?? inDollars(pc)}
            </CodeLink>
          ))}
      </td>
    </tr>
  );
}

export function CodeLines(
  props: PanelProps & { lines: Line[]; chosen: Line | undefined; choose(line: Line): void },
) {
  const { machine, lines, chosen, choose } = props;
  const bank = (chosen ?? lines[0])?.bank;
  return (
    <table class="code listing" aria-label="Listing">
      {bank !== undefined && <caption class="quiet">Bank {bank}. Code in italics has not run.</caption>}
      <tbody>
        {lines.map((line) => (
          <Fragment key={line.address}>
            {(line.label || line.isRoutine) && (
              <tr class={line.isRoutine ? "label routine" : "label"}>
                <td colSpan={3}>{line.label ?? inDollars(line.address)}:</td>
              </tr>
            )}
            <Row machine={machine} line={line} isChosen={line === chosen} choose={() => choose(line)} />
          </Fragment>
        ))}
      </tbody>
    </table>
  );
}
