import { useSignal } from "@preact/signals";
import { Eye, Tag } from "lucide-preact";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import { VALUE_TYPES } from "../../../worker/base/memory/reader.ts";
import type { findValue } from "../../../worker/features/value-search/find-value.ts";
import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Field } from "../../ui/controls.tsx";
import { inDollars } from "../../ui/format.ts";
import { say } from "../../ui/toasts.tsx";
import { CodeLink } from "../common/code-link.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import type { Access } from "../debugger/moves.ts";
import { addWatch } from "./watch-list.tsx";

export type Found = ResultOf<typeof findValue>;
type Match = Found["matches"][number];

/** An expression has no way to give another byte order, so such a number is watched as its bytes. */
function expressionOf({ address, type, endian }: Match): string {
  const size = VALUE_TYPES[type]?.size;
  if (size && !endian) return `${type}[${address}]`;
  return `*(u8 (*)[${size ?? /\[(\d+)\]/.exec(type)?.[1]}])${address}`;
}

function Row({ machine, match, typedName }: PanelProps & { match: Match; typedName: string }) {
  const { address, region, offset = "", symbol, type, endian, encoding, evidence, setBy } = match;
  const writer = match.writer as Access | null;
  const place = address ? inDollars(address) : `${region}+${inDollars(offset)}`;
  const name = typedName || `var_${address?.slice(2)}`;
  const define = async () =>
    sayDone(
      `Named it ${name}.`,
      await callOn<Undoable>(machine, "symbols", { op: "define", name, address, type, endian }),
    );
  const watch = async () => {
    await addWatch(machine, expressionOf(match));
    say(`Watching ${place}.`);
  };
  return (
    <li>
      <div class="row">
        <p class="grow">
          <b class="mono">{place}</b> {symbol} <span class="mono quiet">{type}</span>
        </p>
        {address && (
          <>
            <Button icon={Tag} aria-label={`Name ${place}`} title={`Name it ${name}`} onClick={define}>
              Name
            </Button>
            <Button icon={Eye} aria-label={`Watch ${place}`} onClick={watch}>
              Watch
            </Button>
          </>
        )}
      </div>
      <p class="quiet">
        {endian && `Its ${endian === "big" ? "high" : "low"} byte comes first.`}{" "}
        {encoding && inDollars(encoding)} {evidence && inDollars(evidence)}{" "}
        {setBy && `It was set by ${setBy}.`}
      </p>
      {writer?.pc && (
        <p>
          Written by <code>{writer.instruction}</code> at{" "}
          <CodeLink machine={machine} to={{ ...writer, pc: writer.pc }}>
            {writer.symbol ?? inDollars(writer.pc)}
          </CodeLink>
        </p>
      )}
    </li>
  );
}

export function FoundVariables({ machine, matches }: PanelProps & Pick<Found, "matches">) {
  const name = useSignal("");
  if (matches.length === 0) return null;
  return (
    <>
      <div class="row">
        <Field
          label="A name for it"
          hint="A name for it, such as lives"
          onInput={(event) => (name.value = event.currentTarget.value.trim())}
        />
      </div>
      <ol class="results" aria-label="Likeliest places">
        {matches.map((match) => (
          <Row key={match} machine={machine} match={match} typedName={name.value} />
        ))}
      </ol>
    </>
  );
}
