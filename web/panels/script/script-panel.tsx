import { useSignal } from "@preact/signals";
import type { Image } from "../../../worker/base/protocol/wire.ts";
import { callOn } from "../../tab/person.ts";
import { Picture } from "../../ui/picture.tsx";
import { preference } from "../../ui/preference.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useTask } from "../common/use-task.tsx";

const code = preference(
  "script",
  'press("start");\nhold("right");\nstep(60);\nhold([]);\nscreenshot();\nreturn read(0x10);',
);

export function Panel({ machine }: PanelProps) {
  const outcome = useSignal<{ result: unknown; log: string[]; images: Image[] } | undefined>(undefined);
  const task = useTask("Run", async (signal) => {
    outcome.value = await callOn(machine, "script", { code: code.value }, { signal });
  });
  const { result, log = [], images = [] } = outcome.value ?? {};
  return (
    <>
      <textarea
        class="mono"
        rows={12}
        aria-label="Script"
        spellcheck={false}
        value={code.value}
        onInput={(event) => (code.value = event.currentTarget.value)}
      />
      <p class="quiet">
        JavaScript, with read, write, evaluate, hold, press, step, until, save, restore, screenshot and log.
      </p>
      {task}
      {outcome.value && (
        <pre class="output" role="status">
          {[...log, `→ ${JSON.stringify(result)}`].join("\n")}
        </pre>
      )}
      <div class="row">
        {images.map(({ bytes }, at) => (
          <Picture key={at} bytes={bytes} alt={`Screenshot ${at + 1}`} />
        ))}
      </div>
    </>
  );
}
