import {
  advance,
  loadState,
  rewind,
  SPEEDS,
  STATE_SLOTS,
  saveScreenshot,
  saveState,
  slotName,
  stateSlot,
  toggleFullScreen,
  togglePlay,
  toggleSpeed,
} from "../../actions/commands.ts";
import { MOVES, type Move } from "../../panels/debugger/moves.ts";
import { openPanel } from "../../tab/view.ts";
import { List } from "../../ui/controls.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import { say } from "../../ui/toasts.tsx";
import type { MachineHandle } from "../../workspace/machine-handle.ts";
import { toggleMute } from "./sound/sound.ts";

/** The debugger's keys step by lines while the Source panel is open, and otherwise open the Debug panel. */
async function moveInPanel(machine: MachineHandle, move: Move): Promise<void> {
  if (openPanel.value !== "source") {
    openPanel.value = "debugger";
    return move.run(machine);
  }
  const { LINE_MOVES } = await import("../../panels/source/moves.ts");
  return LINE_MOVES.find(({ key }) => key === move.key)?.run(machine);
}

export interface Shortcut {
  /** The keys are values of `KeyboardEvent.key`, in lower case. */
  keys: string[];
  label: string;
  repeats?: boolean;
  /** If it returns a function, that is called when the key comes up. */
  run(machine: MachineHandle, key: string): unknown;
}

function chooseSlot(_: MachineHandle, key: string): void {
  stateSlot.value = Number(key);
  say(`F2 saves and F4 loads ${slotName(stateSlot.value)}.`);
}

export const SHORTCUTS: Shortcut[] = [
  { keys: ["p"], label: "Play or pause", run: togglePlay },
  { keys: ["."], label: "Advance one frame", repeats: true, run: advance },
  { keys: ["="], label: "Fast-forward", run: (machine) => toggleSpeed(machine, SPEEDS.fast) },
  { keys: ["-"], label: "Slow motion", run: (machine) => toggleSpeed(machine, SPEEDS.slow) },
  { keys: ["backspace"], label: "Rewind, while held", run: rewind },
  { keys: STATE_SLOTS.map(String), label: "Choose a state slot", run: chooseSlot },
  { keys: ["f2"], label: "Save to the slot", run: (machine) => saveState(machine) },
  { keys: ["f4"], label: "Load the slot", run: (machine) => loadState(machine) },
  { keys: ["f8"], label: "Screenshot", run: saveScreenshot },
  ...MOVES.map((move) => ({
    keys: [move.key],
    label: `Debugger: ${move.label.toLowerCase()}`,
    run: (machine: MachineHandle) => moveInPanel(machine, move),
  })),
  { keys: ["f"], label: "Full screen", run: toggleFullScreen },
  { keys: ["m"], label: "Mute", run: toggleMute },
  { keys: ["?"], label: "This list", run: showShortcuts },
];

/** These work in every view, so the toasts listen for them. */
const TOAST_KEYS = [
  { keys: ["ctrl+Z"], label: "Undo, while a message offers it" },
  { keys: ["f6"], label: "Go to the latest message's buttons" },
];

export function showShortcuts(): void {
  showDialog(
    "Shortcuts",
    <List>
      {[...SHORTCUTS, ...TOAST_KEYS].map(({ keys, label }) => (
        <tr key={label}>
          <th scope="row">{label}</th>
          <td>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </td>
        </tr>
      ))}
    </List>,
  );
}
