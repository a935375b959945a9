import { Redo2, Undo2 } from "lucide-preact";
import type { RomOverview } from "../../../worker/features/patching/overview.ts";
import { withNotes } from "../../actions/wording.ts";
import { Button } from "../../ui/controls.tsx";
import { inDollars } from "../../ui/format.ts";
import { offer } from "../../ui/toasts.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { callRomPatch } from "./calls.ts";

const WAYS = [
  { op: "undo", verb: "Undo", done: "Undid", icon: Undo2 },
  { op: "redo", verb: "Redo", done: "Redid", icon: Redo2 },
] as const;

/** Each button names its edit, so the person may take back an agent's too. */
export function History({ machine, rom: { history } }: PanelProps & { rom: RomOverview }) {
  return (
    <div class="row rom-history">
      {WAYS.map(({ op, verb, done, icon }) => {
        const step = history?.[op];
        const isAgents = step !== undefined && step.by !== "you";
        const travel = async () => {
          const { edit, notes } = await callRomPatch<{ edit: string }>(machine, { op, force: isAgents });
          offer(withNotes(`${done} the ${inDollars(edit)}.`, notes), {}, { topic: "ROM history" });
        };
        return (
          <Button key={op} icon={icon} disabled={!step} onClick={travel}>
            {step
              ? `${verb} the ${isAgents && op === "undo" ? "agent's " : ""}${inDollars(step.edit)}`
              : verb}
          </Button>
        );
      })}
    </div>
  );
}
