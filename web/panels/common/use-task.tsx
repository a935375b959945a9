import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { messageOf } from "../../../worker/base/errors.ts";
import { plainError } from "../../actions/wording.ts";
import { Button } from "../../ui/controls.tsx";

/** A button that starts something long and then cancels it, with any error beside it. */
export function useTask(label: string, run: (signal: AbortSignal) => Promise<void>): JSX.Element {
  const running = useSignal<AbortController | undefined>(undefined);
  const error = useSignal("");
  const start = async () => {
    [running.value, error.value] = [new AbortController(), ""];
    await run(running.value.signal).catch((thrown) => (error.value = plainError(messageOf(thrown))));
    running.value = undefined;
  };
  return (
    <div class="row">
      <Button class="primary" onClick={running.value ? () => running.value?.abort() : start}>
        {running.value ? "Cancel" : label}
      </Button>
      <p class="error grow" role="alert">
        {error.value}
      </p>
    </div>
  );
}
