import { useSignal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { plainError } from "../../actions/wording.ts";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { useStored } from "./use-live.ts";

interface Props<Value> {
  machine: MachineHandle;
  title: string;
  /** The report is read afresh whenever this changes. */
  subject?: string | undefined;
  read(): Promise<Value>;
  children(value: Value): ComponentChildren;
}

function Body<Value>({ machine, read, children }: Props<Value>) {
  const { value, error } = useStored(machine, read, []);
  if (value !== undefined) return <>{children(value)}</>;
  return error ? (
    <p class="quiet" role="alert">
      {plainError(error)}
    </p>
  ) : (
    <p class="quiet" role="status">
      Working it out…
    </p>
  );
}

/** A section that costs a call, and so is read only while it is open. */
export function Report<Value>(props: Props<Value>) {
  const isOpen = useSignal(false);
  return (
    <details onToggle={(event) => (isOpen.value = event.currentTarget.open)}>
      <summary>{props.title}</summary>
      {isOpen.value && <Body key={props.subject} {...props} />}
    </details>
  );
}
