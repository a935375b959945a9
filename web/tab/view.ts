import { effect, signal } from "@preact/signals";
import { preference } from "../ui/preference.ts";

export const isLivestream = location.pathname.endsWith("/livestream");

export const view = signal<"play" | "library" | "history" | "bin" | "oldRuns">("play");
/** The id of the game that the history view shows. */
export const historyGame = signal("");
export const openPanel = preference("panel", "feed");
export const theme = preference<"system" | "light" | "dark">("theme", "system");

export function showHistory(game: string): void {
  [historyGame.value, view.value] = [game, "history"];
}

if (isLivestream) openPanel.value = "feed";

effect(() => {
  document.documentElement.dataset.theme = theme.value;
});
