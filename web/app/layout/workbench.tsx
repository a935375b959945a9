import { Panels } from "../../panels/panels.tsx";
import { ArcadeStage } from "../../screens/arcade/arcade-stage.tsx";
import { Stage } from "../../screens/play/stage.tsx";
import { focused, focusedArcade } from "../../tab/focus.ts";
import { owner } from "../../tab/tab.ts";

/** The machine in focus: a live MAME, or a console with its panels. */
export function Workbench() {
  const [arcades, arcade, machine] = [owner.value?.arcades, focusedArcade.value, focused.value];
  if (arcades && arcade) return <ArcadeStage arcades={arcades} machine={arcade} />;
  if (!machine) return null;
  return (
    <div class="workbench">
      <Stage machine={machine} />
      <Panels machine={machine} />
    </div>
  );
}
