import { effect, signal } from "@preact/signals";
import { preference } from "./preference.ts";

export const isLivestream = location.pathname.endsWith("/livestream");

export const view = signal<"play" | "library">("play");
export const openPanel = preference("panel", "feed");
export const theme = preference<"system" | "light" | "dark">("theme", "system");

if (isLivestream) openPanel.value = "feed";

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
