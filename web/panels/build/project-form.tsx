import { useSignal } from "@preact/signals";
import { CallError } from "../../../worker/base/errors.ts";
import { platforms } from "../../../worker/platforms/index.ts";
import { turnTo } from "../../actions/commands.ts";
import { type Fields, Form, Select } from "../../ui/controls.tsx";
import { buildOnRelay } from "./relay-builds.ts";

const CONSOLES = platforms.map(({ id, name }): [string, string] => [id, name]);

/** The panel shows a compiler's complaints in full, so only other failures are passed on. */
export async function buildAndShow(args: Record<string, unknown>): Promise<void> {
  try {
    const { machine, changed } = await buildOnRelay<{ machine: string; changed?: boolean }>(args);
    // A game that was rebuilt and replayed on the same machine stays paused or running, as it was.
    if (changed === undefined || machine !== args.machine) await turnTo(machine);
  } catch (error) {
    if (!(error instanceof CallError && error.details)) throw error;
  }
}

export function ProjectForm({ machine }: { machine: string | undefined }) {
  const isBusy = useSignal(false);
  const submit = async ({ path = "", platform, starter }: Fields) => {
    if (starter && !platform) throw new Error("Choose the starter's console.");
    isBusy.value = true;
    try {
      if (starter) await buildOnRelay({ op: "scaffold", path: path.trim(), platform });
      await buildAndShow({ op: "watch", path: path.trim(), platform, machine });
    } finally {
      isBusy.value = false;
    }
  };
  return (
    <Form class="stack" onSubmit={submit}>
      <input
        class="mono"
        name="path"
        required
        spellcheck={false}
        aria-label="The project's path"
        placeholder="A folder, Makefile, source or ROM"
      />
      <Select
        name="platform"
        label="Console"
        options={[["", "Console: as the Makefile builds"], ...CONSOLES]}
      />
      <div class="row">
        <button type="submit" disabled={isBusy.value}>
          Build and watch
        </button>
        <button type="submit" name="starter" value="yes" disabled={isBusy.value}>
          Write a starter there
        </button>
      </div>
    </Form>
  );
}
