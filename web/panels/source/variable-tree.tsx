import { useSignal } from "@preact/signals";
import { ChevronDown, ChevronRight } from "lucide-preact";
import type { VariableRow } from "../../../worker/base/protocol/variables.ts";
import { callOn } from "../../tab/person.ts";
import { Button, Field, Form } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";

const PAGE = 50;

interface Scope {
  depth?: number | undefined;
}

type TreeProps = PanelProps & Scope & { label: string; of: { expression?: string; globals?: true } };

function Row({ machine, depth, row }: PanelProps & Scope & { row: VariableRow }) {
  const [isOpen, isEdited] = [useSignal(false), useSignal(false)];
  const { name, expression, summary, type, address, children, doubt } = row;
  const set = async ({ value }: { value?: string | undefined }) => {
    if (value !== undefined)
      await callOn(machine, "memory", { op: "write", address: expression, value, depth });
    isEdited.value = false;
  };
  return (
    <li>
      <div class="variable" title={[type, address].filter(Boolean).join(" at ")}>
        {children ? (
          <Button class="name" aria-expanded={isOpen.value} onClick={() => (isOpen.value = !isOpen.value)}>
            {isOpen.value ? <ChevronDown size={13} aria-hidden /> : <ChevronRight size={13} aria-hidden />}
            {name}
          </Button>
        ) : (
          <span class="name leaf">{name}</span>
        )}
        {isEdited.value ? (
          <Form onSubmit={set}>
            <Field
              name="value"
              label={`New value of ${expression}`}
              hint={summary}
              ref={(input) => input?.focus()}
              onBlur={() => (isEdited.value = false)}
            />
          </Form>
        ) : address && !children ? (
          <Button class="value" title={`Change ${expression}`} onClick={() => (isEdited.value = true)}>
            {summary}
          </Button>
        ) : (
          <span class="value">{summary}</span>
        )}
      </div>
      {doubt && <p class="quiet">It may be wrong: {doubt}</p>}
      {isOpen.value && children && (
        <VariableTree machine={machine} depth={depth} label={expression} of={{ expression }} />
      )}
    </li>
  );
}

/** Lists a frame's locals, the globals, or the parts of one expression. A part is read when it is opened. */
export function VariableTree({ machine, depth, label, of }: TreeProps) {
  const limit = useSignal(PAGE);
  const request = { op: "variables", ...of, depth, limit: limit.value };
  const { value, error } = useLive(
    machine,
    () => callOn<{ variables: VariableRow[]; truncated?: true; note?: string }>(machine, "cpu", request),
    [JSON.stringify(request)],
  );
  return (
    <ul class="variable-tree" aria-label={label}>
      {value?.variables.map((row) => (
        <Row key={row.expression} machine={machine} depth={depth} row={row} />
      ))}
      {(error || value?.variables.length === 0) && <li class="quiet">{error ?? value?.note ?? "None."}</li>}
      {value?.truncated && (
        <li>
          <Button class="link" onClick={() => (limit.value += PAGE)}>
            Show more
          </Button>
        </li>
      )}
    </ul>
  );
}
