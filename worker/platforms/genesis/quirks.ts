import { statics } from "../../cores/genesis-plus-gx/layout.json";
import { Joypad } from "../../cores/libretro/api.ts";
import type { BootedCore, Quirks } from "../contract/quirks.ts";
import { watchCrashes } from "./crashes.ts";

/** The core's `input.dev` for each port, and its values. */
const PAD_TYPES = [statics.input.dev, statics.input.dev + 4];
const Pad = { THREE_BUTTONS: 0, SIX_BUTTONS: 1 } as const;
const X_Y_Z_MODE = (1 << Joypad.L) | (1 << Joypad.X) | (1 << Joypad.R) | (1 << Joypad.SELECT);
/** The header lists the devices that a game takes, a letter each. */
const Devices = { START: 0x190, END: 0x1a0, SIX_BUTTONS: "6".charCodeAt(0) } as const;
const [SIX, THREE, AUTO] = ["6 buttons", "3 buttons", "auto"];

/** A game that reads a pad twice in a row misreads six buttons, so that pad is plugged in only when one is pressed. */
function plugInSixButtons({ core, options, tell }: BootedCore): void {
  for (const [port, type] of PAD_TYPES.entries()) {
    if (!((core.input.pads[port] ?? 0) & X_Y_Z_MODE) || core.heap.u8(type) !== Pad.THREE_BUTTONS) continue;
    if (options.romtab_pads === THREE) {
      const message = `Controller ${port + 1} has three buttons, as core option romtab_pads says, so the game does not see x, y, z or mode.`;
      tell({ kind: "buttonUnseen", nature: "event", message });
      continue;
    }
    core.heap.bytes[type] = Pad.SIX_BUTTONS;
    const message = `Controller ${port + 1} now has six buttons, until the power is cycled. It had three, since this game's header does not ask for six. A game that looks only as it starts will miss x, y, z and mode until it is reset, or loaded with core option romtab_pads "${SIX}".`;
    tell({ kind: "padChanged", nature: "event", message });
  }
}

export const quirks: Quirks = {
  options: { romtab_pads: [SIX, THREE, AUTO] },
  defaults: (rom) =>
    rom.subarray(Devices.START, Devices.END).includes(Devices.SIX_BUTTONS)
      ? undefined
      : { romtab_pads: AUTO },
  attach(booted) {
    const crashes = watchCrashes(booted);
    const { romtab_pads: pads = SIX } = booted.options;
    return {
      ...crashes,
      powerOn() {
        if (pads !== SIX) for (const type of PAD_TYPES) booted.core.heap.bytes[type] = Pad.THREE_BUTTONS;
        return [];
      },
      beforeFrame() {
        crashes.beforeFrame();
        plugInSixButtons(booted);
      },
    };
  },
};
