import { useSignal } from "@preact/signals";
import { ArrowLeft, ChevronDown, ChevronUp, Crosshair } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { CallError } from "../../../worker/base/errors.ts";
import { type CodePlace, codeVisits, goBackInCode, showCode } from "../../actions/show-code.ts";
import { callOn } from "../../tab/person.ts";
import { Check, Field, type Fields, Form, IconButton } from "../../ui/controls.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useStored } from "../common/use-live.ts";
import { LineEditor } from "./line-editor.tsx";
import { CodeLines, type Line } from "./lines.tsx";
import { Relations } from "./relations.tsx";
import { WholeRom } from "./whole-rom.tsx";
import "./code.css";

const [LINES_BEFORE, LINES_AFTER] = [4, 14];
const AT_CPU: CodePlace = {};

/** Plain hex is an address, and so is "03:8000" with its bank. "+1234" is an offset in the file. */
function parsePlace(text: string): CodePlace {
  const [, bank, address] = /^(?:\$?([\da-f]{1,3}):)?(?:\$|0x)?([\da-f]+)$/i.exec(text) ?? [];
  if (address) return { address: `0x${address}`, bank: bank ? Number.parseInt(bank, 16) : undefined };
  const [, offset] = /^\+(?:\$|0x)?([\da-f]+)$/i.exec(text) ?? [];
  return offset ? { offset: `0x${offset}` } : { address: text };
}

/** `asked` is the line that the place is in. Code that is only in RAM has no analysis, so it is listed as it is. */
async function list(
  machine: MachineHandle,
  place: CodePlace,
  analyse: boolean,
): Promise<{ lines: Line[]; asked: Line | undefined }> {
  const at = (args: object) => callOn<{ lines: Line[] }>(machine, "disasm", { ...place, analyse, ...args });
  try {
    const [asked] = (await at({ count: 1 })).lines;
    // The CPU may have moved on since the first call.
    const pinned =
      place === AT_CPU &&
      asked &&
      (asked.romOffset ? { offset: asked.romOffset } : { address: asked.address });
    return { lines: (await at({ ...pinned, before: LINES_BEFORE, count: LINES_AFTER })).lines, asked };
  } catch (error) {
    if (analyse && error instanceof CallError && error.status === 404) return list(machine, place, false);
    throw error;
  }
}

const placeOf = ({ address, romOffset }: Line): CodePlace =>
  romOffset ? { offset: romOffset } : { address };

export function Panel({ machine }: PanelProps) {
  const visits = codeVisits(machine);
  const isAllCode = useSignal(false);
  // Paging leaves no mark in the places to go back through.
  const paged = useSignal<CodePlace | undefined>(undefined);
  const picked = useSignal<string | undefined>(undefined);
  const place = paged.value ?? visits.at(-1) ?? AT_CPU;
  useEffect(() => {
    [paged.value, picked.value] = [undefined, undefined];
  }, [visits.at(-1)]);
  const { value, error } = useStored(machine, () => list(machine, place, !isAllCode.value), [
    place,
    isAllCode.value,
  ]);
  const { lines = [], asked } = value ?? {};
  // The listing stays where the CPU was, so that an edit does not carry it off.
  useEffect(() => {
    if (place === AT_CPU && asked) paged.value = placeOf(asked);
  }, [asked]);
  const chosen = lines.find(({ address }) => address === (picked.value ?? asked?.address));
  const turnTo = (line: Line | undefined) => {
    [paged.value, picked.value] = [line && placeOf(line), undefined];
  };
  const go = async ({ text = "" }: Fields) => {
    const name = text.trim();
    // A name such as "fade" is hex too.
    const isName = await callOn(machine, "symbols", { op: "resolve", name }).catch(() => false);
    const typed = isName ? { address: name } : parsePlace(name);
    await callOn(machine, "disasm", { ...typed, count: 1 });
    showCode(machine, typed);
  };
  const goToCpu = async () => {
    const [line] = (await callOn<{ lines: Line[] }>(machine, "disasm", { count: 1 })).lines;
    if (line) showCode(machine, placeOf(line));
  };
  return (
    <>
      <Form clears onSubmit={go}>
        <Field name="text" required label="Place in the code" hint="Name, C06C, 3:8000 or +offset" />
        <button type="submit">Go</button>
        <IconButton
          icon={ArrowLeft}
          label="Back"
          disabled={visits.length === 0}
          onClick={() => goBackInCode(machine)}
        />
        <IconButton icon={Crosshair} label="Where the CPU is" onClick={goToCpu} />
        <IconButton icon={ChevronUp} label="Earlier lines" onClick={() => turnTo(lines[0])} />
        <IconButton icon={ChevronDown} label="Later lines" onClick={() => turnTo(lines.at(-1))} />
      </Form>
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {!value && !error && (
        <p class="quiet" role="status">
          Replaying what was played, to tell code from data…
        </p>
      )}
      <CodeLines
        machine={machine}
        lines={lines}
        chosen={chosen}
        choose={({ address }) => (picked.value = address)}
      />
      <Check label="Read every byte as code" state={isAllCode} />
      {chosen && <LineEditor key={chosen.address} machine={machine} line={chosen} />}
      {chosen && <Relations machine={machine} line={chosen} />}
      <WholeRom machine={machine} />
    </>
  );
}
