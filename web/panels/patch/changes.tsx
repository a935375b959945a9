import { FileDown, Undo2 } from "lucide-preact";
import type { RomOverview } from "../../../worker/features/patching/overview.ts";
import { turnTo } from "../../actions/commands.ts";
import { Button, FileButton, IconButton } from "../../ui/controls.tsx";
import { ago, counted } from "../../ui/format.ts";
import { act, callRomPatch } from "./calls.ts";
import type { EditorProps } from "./finder.tsx";
import { bare, spaced } from "./spelling.ts";

type Props = EditorProps & { rom: RomOverview };

export function Waiting({ machine, rom: { needs } }: Props) {
  if (!needs) return null;
  const boot = async () => turnTo((await callRomPatch<{ machine: string }>(machine, { op: "boot" })).machine);
  return (
    <div class="row rom-waiting" role="status">
      <p class="grow">
        {needs === "boot" ? "Some changes need a restart." : "The game has not got all the changes."}
      </p>
      {needs === "try" && <Button onClick={() => act(machine, { op: "try" })}>Put them in</Button>}
      <Button onClick={boot}>Restart with them</Button>
    </div>
  );
}

export function Changes({ machine, cursor, rom }: Props) {
  const { changed, changes, count, otherCopies = [] } = rom;
  const save = (label: string, op: string, name: string) => (
    <Button
      icon={FileDown}
      disabled={changed === 0}
      onClick={() => act(machine, { op, path: name }, `Saved ${name}.`)}
    >
      {label}
    </Button>
  );
  const { title, extension } = machine.run;
  return (
    <>
      <div class="row">
        <p class="grow">{changed === 0 ? "None yet." : `${counted(changed, "byte")} changed.`}</p>
        <FileButton onFile={(path) => act(machine, { op: "apply", path }, "Applied the patch.")}>
          Apply a patch
        </FileButton>
        <IconButton
          icon={Undo2}
          label="Revert all"
          disabled={changed === 0}
          onClick={() => act(machine, { op: "revert" })}
        />
      </div>
      {count > 0 && (
        <ul class="rom-list" aria-label="Changes">
          {changes.map(({ offset, length, hex, was }) => (
            <li key={offset}>
              <Button class="link" onClick={() => (cursor.value = Number(offset))}>
                {bare(offset)}
              </Button>
              <span title={`Was ${spaced(was) || "past the end"}`}>{spaced(hex)}</span>
              <IconButton
                icon={Undo2}
                label={`Revert ${bare(offset)}`}
                onClick={() => act(machine, { op: "revert", offset, length })}
              />
            </li>
          ))}
          {count > changes.length && <li class="quiet">And {count - changes.length} more.</li>}
        </ul>
      )}
      {changed === 0 &&
        otherCopies.map(({ copy, edits, savedAt }) => (
          <div class="row" key={copy}>
            <p class="quiet grow">
              {counted(edits, "edit")} from another run, {ago(Date.parse(savedAt))}
            </p>
            <Button onClick={() => act(machine, { op: "try", copy })}>Take up</Button>
          </div>
        ))}
      <div class="row">
        {save("Create BPS", "create", `${title}.bps`)}
        {save("Create IPS", "create", `${title}.ips`)}
        {save("Export ROM", "export", `${title} (patched).${extension}`)}
      </div>
    </>
  );
}
