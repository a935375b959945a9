/** Where this page's keyboard, gamepads and fingers send their buttons. */
import { computed, effect, signal } from "@preact/signals";
import { platformById } from "../../../worker/platforms/index.ts";
import { view } from "../../shell/view.ts";
import { focused } from "../focus.ts";

export const seatPlatform = computed(() =>
  focused.value && view.value === "play" ? platformById(focused.value.run.platform) : undefined,
);

/** By the port and the device that holds them. */
const held = signal(new Map<string, { port: number; holder: string; buttons: string[] }>());

export function hold(holder: string, port: number, buttons: string[]): void {
  const key = `${port} ${holder}`;
  if (buttons.join() === (held.peek().get(key)?.buttons.join() ?? "")) return;
  held.value = new Map(held.peek()).set(key, { port, holder, buttons });
}

effect(() => {
  void seatPlatform.value;
  held.value = new Map();
});

effect(() => {
  const [ports, worker] = [seatPlatform.value?.ports, focused.value?.worker.value];
  if (!ports || !worker) return;
  const stop = effect(() => {
    for (const { port, holder, buttons } of held.value.values())
      worker.tell((service) => service.setButtons(port, buttons, holder));
  });
  return () => {
    stop();
    for (const holder of ["keyboard", "gamepad", "touch", "switch"])
      for (const port of ports.keys()) worker.tell((service) => service.setButtons(port, [], holder));
  };
});
