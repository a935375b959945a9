import { Download } from "lucide-preact";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { totalsByBank } from "../../../worker/features/code-log/totals.ts";
import type { exportProject } from "../../../worker/features/export/export.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { showCode } from "../../actions/show-code.ts";
import { withNotes } from "../../actions/wording.ts";
import { callOn } from "../../tab/person.ts";
import { Button, FileButton, List } from "../../ui/controls.tsx";
import { say } from "../../ui/toasts.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { Report } from "../common/report.tsx";
import { useTask } from "../common/use-task.tsx";

type Totals = { banks: ReturnType<typeof totalsByBank>; notes?: string[] };

const MOST_BANKS = 512;

function Banks({ machine, banks }: PanelProps & Totals) {
  return (
    <List label="Banks">
      {banks.map(({ bank, offset, code, data, drawn = 0, unseen }) => {
        const share = (bytes: number) => `${((100 * bytes) / (code + data + drawn + unseen)).toFixed(1)}%`;
        const name = bank === undefined ? `From ${offset.slice(2)}` : `Bank ${bank}`;
        return (
          <tr key={offset}>
            <th scope="row">
              {bank === undefined && code === 0 ? (
                name
              ) : (
                <Button class="link" onClick={() => showCode(machine, { offset })}>
                  {name}
                </Button>
              )}
            </th>
            <td>
              <div class="shares" aria-hidden>
                <span style={{ width: share(code) }} />
                <span style={{ width: share(data + drawn) }} />
              </div>
            </td>
            <td class="quiet">
              {share(code)} code, {share(data + drawn)} data
            </td>
          </tr>
        );
      })}
    </List>
  );
}

function LogFiles({ machine }: PanelProps) {
  const { mesen, fceux } = platformById(machine.run.platform).otherEmulators ?? {};
  const save = (format: string) =>
    callOn(machine, "disasm", { op: "log", format, path: `${machine.run.title}.cdl` });
  const add = async (file: File) => {
    await callOn(machine, "disasm", { op: "log", import: true, path: file.name }, { files: [file] });
    say(`Added ${file.name} to the log.`);
  };
  if (!mesen) return null;
  return (
    <div class="row">
      <FileButton onFile={add}>Import a .cdl</FileButton>
      <Button icon={Download} onClick={() => save("mesen")}>
        For Mesen
      </Button>
      {fceux && (
        <Button icon={Download} onClick={() => save("fceux")}>
          For FCEUX
        </Button>
      )}
    </div>
  );
}

/** The code/data log, and the ROM as source. */
export function WholeRom({ machine }: PanelProps) {
  const exporting = useTask("Download the source", async (signal) => {
    const args = { op: "export", path: `${machine.run.title} source.zip` };
    const done = await callOn<ResultOf<typeof exportProject>>(machine, "disasm", args, { signal });
    say(
      withNotes(
        `${done.codePercent}% came out as code. Unpack it and run make, which needs ${done.assembler}.`,
        done.notes,
      ),
    );
  });
  return (
    <>
      <h2>The whole ROM</h2>
      <Report
        machine={machine}
        title="What play has run and read"
        read={() => callOn<Totals>(machine, "disasm", { op: "log", limit: MOST_BANKS })}
      >
        {(totals) => (
          <>
            <Banks {...totals} machine={machine} />
            <p class="quiet">{withNotes("", totals.notes)}</p>
            <LogFiles machine={machine} />
          </>
        )}
      </Report>
      <p class="quiet">
        The source has your names and comments, builds into the same bytes, and comes with a file for Ghidra.
      </p>
      {exporting}
    </>
  );
}
