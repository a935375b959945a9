import { X } from "lucide-preact";
import { sayDone, type Undoable } from "../../actions/undo.ts";
import { callOn } from "../../tab/person.ts";
import { IconButton } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";

export function Forget({ machine, name }: PanelProps & { name: string }) {
  const forget = async () =>
    sayDone(`Forgot ${name}.`, await callOn<Undoable>(machine, "symbols", { op: "remove", name }));
  return <IconButton icon={X} label={`Forget ${name}`} onClick={forget} />;
}
