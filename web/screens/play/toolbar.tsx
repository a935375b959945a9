import {
  Camera,
  CircleHelp,
  Download,
  FastForward,
  FolderClock,
  Gamepad2,
  Maximize,
  Pause,
  Play,
  Power,
  Rewind,
  RotateCcw,
  Save,
  Snail,
  StepForward,
  Volume2,
  VolumeX,
} from "lucide-preact";
import { platformById } from "../../../worker/platforms/index.ts";
import { resetMachine } from "../../actions/battery-saves.ts";
import {
  advance,
  loadState,
  rewind,
  SPEEDS,
  saveScreenshot,
  saveState,
  speed,
  stateSlot,
  toggleFullScreen,
  togglePlay,
  toggleSpeed,
} from "../../actions/commands.ts";
import { showHistory } from "../../tab/view.ts";
import { IconButton } from "../../ui/controls.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { showControls } from "./input/controls-dialog.tsx";
import { useHold } from "./input/use-hold.ts";
import { showShortcuts } from "./shortcuts.tsx";
import { isMuted, toggleMute, underruns } from "./sound/sound.ts";

function FrameCounter({ machine }: { machine: MachineHandle }) {
  const { frame, droppedFrames = 0 } = machine.status.value;
  const health = `${droppedFrames} frames dropped, ${underruns.value} sound underruns`;
  return (
    <span class="frame-counter quiet" title={health}>
      frame {frame}
    </span>
  );
}

export function Toolbar({ machine }: { machine: MachineHandle }) {
  const { running } = machine.status.value;
  const rewinding = useHold(() => rewind(machine));
  return (
    <div class="toolbar">
      <div class="row">
        <IconButton
          icon={Rewind}
          label="Hold to rewind"
          shortcut="Backspace"
          aria-pressed={speed.value < 0}
          {...rewinding}
        />
        <IconButton
          class="icon primary"
          icon={running ? Pause : Play}
          label={running ? "Pause" : "Play"}
          shortcut="P"
          onClick={() => togglePlay(machine)}
        />
        <IconButton
          icon={StepForward}
          label="Advance one frame"
          shortcut="."
          onClick={() => advance(machine)}
        />
        <IconButton
          icon={FastForward}
          label="Fast-forward"
          shortcut="="
          aria-pressed={speed.value === SPEEDS.fast}
          onClick={() => toggleSpeed(machine, SPEEDS.fast)}
        />
        <IconButton
          icon={Snail}
          label="Slow motion"
          shortcut="-"
          aria-pressed={speed.value === SPEEDS.slow}
          onClick={() => toggleSpeed(machine, SPEEDS.slow)}
        />
        <FrameCounter machine={machine} />
      </div>
      <div class="row">
        <IconButton
          icon={Save}
          label={`Quick save to slot ${stateSlot.value}`}
          shortcut="F2"
          onClick={() => saveState(machine)}
        />
        <IconButton
          icon={Download}
          label={`Quick load from slot ${stateSlot.value}`}
          shortcut="F4"
          onClick={() => loadState(machine)}
        />
        <IconButton
          icon={FolderClock}
          label="History and saves"
          onClick={() => showHistory(machine.run.game)}
        />
        <IconButton icon={RotateCcw} label="Reset" onClick={() => resetMachine(machine, false)} />
        <IconButton icon={Power} label="Switch off and on" onClick={() => resetMachine(machine, true)} />
        <IconButton icon={Camera} label="Screenshot" shortcut="F8" onClick={() => saveScreenshot(machine)} />
        <IconButton
          icon={isMuted.value ? VolumeX : Volume2}
          label="Mute"
          shortcut="M"
          aria-pressed={isMuted.value}
          onClick={toggleMute}
        />
        <IconButton
          icon={Gamepad2}
          label="Controls"
          onClick={() => showControls(platformById(machine.run.platform))}
        />
        {document.fullscreenEnabled && (
          <IconButton icon={Maximize} label="Full screen" shortcut="F" onClick={toggleFullScreen} />
        )}
        <IconButton
          class="icon desktop-only"
          icon={CircleHelp}
          label="Shortcuts"
          shortcut="?"
          onClick={showShortcuts}
        />
      </div>
    </div>
  );
}
