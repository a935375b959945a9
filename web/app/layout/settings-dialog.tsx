import { pausesWhenHidden } from "../../actions/presence.ts";
import { showsTouchPad } from "../../screens/play/input/touch-pad.tsx";
import { scaling, shape } from "../../screens/play/screen.tsx";
import { volume } from "../../screens/play/sound/sound.ts";
import { followsAgents } from "../../tab/focus.ts";
import { theme } from "../../tab/view.ts";
import { Check, Choice } from "../../ui/controls.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import { OfflineSettings } from "../offline/offline-settings.tsx";

function Settings() {
  return (
    <div class="stack settings">
      <Choice
        label="Theme"
        state={theme}
        options={{ system: "As the system", light: "Light", dark: "Dark" }}
      />
      <Choice
        label="Scaling"
        state={scaling}
        options={{ fit: "Fill the space", integer: "Whole multiples" }}
      />
      <Choice
        label="Aspect ratio"
        state={shape}
        options={{ console: "As on the console", square: "Square pixels" }}
      />
      <label class="row">
        Volume
        <input
          type="range"
          min={0}
          max={1}
          step={0.05}
          value={volume.value}
          onInput={(event) => (volume.value = event.currentTarget.valueAsNumber)}
        />
      </label>
      <Check label="Show touch controls" state={showsTouchPad} />
      <Check label="Pause my game while this tab is hidden" state={pausesWhenHidden} />
      <Check label="Turn to the machine that an agent is driving" state={followsAgents} />
      <OfflineSettings />
    </div>
  );
}

export function showSettings(): void {
  showDialog("Settings", <Settings />);
}
