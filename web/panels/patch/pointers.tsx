import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { listPointers } from "../../../worker/features/pointers/list.ts";
import { withNotes } from "../../actions/wording.ts";
import { counted, inDollars } from "../../ui/format.ts";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { Report } from "../common/report.tsx";
import { RomLink } from "../common/rom-link.tsx";
import { callRomPatch } from "./calls.ts";
import type { EditorProps } from "./finder.tsx";
import { bare } from "./spelling.ts";

type Listed = ResultOf<typeof listPointers>;
export type Pointer = Listed["pointers"][number];

const KINDS: Record<Pointer["kind"], string> = {
  word: "An address",
  operand: "An instruction's operand",
  literal: "An address that code loads",
  splitTable: "Tables of low and high bytes",
  splitImmediate: "An address that is loaded in halves",
  relative: "A distance",
  computed: "An address that code works out",
};
const CONFIDENCES: Record<Pointer["confidence"], string> = {
  sure: "Proven",
  likely: "Likely",
  possible: "Possible",
  chance: "Probably chance",
};

export function PointerFacts({ machine, pointer }: PanelProps & { pointer: Pointer }) {
  const { offset, address, symbol, length, kind, instruction, to, confidence, evidence } = pointer;
  return (
    <div class="grow">
      <p>
        <RomLink machine={machine} to={{ offset: Number(offset), length }}>
          {bare(offset)}
        </RomLink>{" "}
        {KINDS[kind]}
        {symbol && `, at ${symbol}`}
        {to && `, for ${bare(to)}`}{" "}
        {instruction && address && (
          <CodeLink machine={machine} to={{ pc: address, romOffset: offset }}>
            {instruction}
          </CodeLink>
        )}
      </p>
      <p class="quiet">
        {CONFIDENCES[confidence]}. {inDollars(evidence)}
      </p>
    </div>
  );
}

function PointerList({ machine, listed }: PanelProps & { listed: Listed }) {
  const { offset, pointers, count, before, notes } = listed;
  const cut = count > pointers.length ? `; these are the likeliest ${pointers.length}` : "";
  const summary = count > 0 ? `${counted(count, "place")} may point at ${bare(offset)}${cut}.` : "";
  const earlier = before ? " The first below points a little earlier, where this data may start." : "";
  return (
    <>
      <p>{withNotes(summary, notes) + earlier || `Nothing is known to point at ${bare(offset)}.`}</p>
      <ul class="results" aria-label="Pointers">
        {[...(before ? [before] : []), ...pointers].map((pointer) => (
          <li key={pointer}>
            <PointerFacts machine={machine} pointer={pointer} />
          </li>
        ))}
      </ul>
    </>
  );
}

export function Pointers({ machine, cursor }: EditorProps) {
  const offset = cursor.value;
  const read = () => callRomPatch<Listed>(machine, { op: "pointers", offset });
  return (
    <Report machine={machine} title="What points here" subject={String(offset)} read={read}>
      {(listed) => <PointerList machine={machine} listed={listed} />}
    </Report>
  );
}
