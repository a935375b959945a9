import { render } from "preact";
import { openReplayLinks } from "../actions/open-run.tsx";
import { pauseWhenAway } from "../actions/presence.ts";
import { keepWatches } from "../panels/build/keep-watches.ts";
import { acceptFiles } from "../screens/library/files/accept-files.ts";
import { lookAfterLibrary } from "../screens/library/storage/storage.ts";
import { tellOfCaveats } from "../screens/play/caveats.ts";
import { listenToGamepads } from "../screens/play/input/gamepads.ts";
import { listenToKeyboard } from "../screens/play/input/keyboard.ts";
import { playSound } from "../screens/play/sound/sound.ts";
import { broadcastToGuests } from "../tab/broadcast.ts";
import { bindPersonToStage, followAgents } from "../tab/focus.ts";
import { startTab } from "../tab/tab.ts";
import { thisBuild } from "../tab/this-build.ts";
import { say } from "../ui/toasts.tsx";
import { App } from "./layout/app.tsx";
import { goOffline } from "./offline/service-worker.ts";

/** Starts the page for everyone but a guest, who has no library. */
export function startApp(root: HTMLElement): void {
  startTab();
  pauseWhenAway();
  listenToKeyboard();
  listenToGamepads();
  playSound();
  lookAfterLibrary();
  tellOfCaveats();
  bindPersonToStage();
  goOffline();
  const build = thisBuild;
  if (build) {
    void import("./playtest/playtest-app.tsx").then((app) => app.startPlaytestBuild(build, root));
    return;
  }
  followAgents();
  acceptFiles();
  keepWatches();
  openReplayLinks();
  broadcastToGuests();
  if (location.hash.startsWith("#live=")) say("This live link is cut off. Ask for it again.", true);
  render(<App />, root);
  // Under `npm run dev`, an edited component is drawn again while the machines run on.
  import.meta.hot?.accept("./layout/app.tsx", (edited) => edited && render(<edited.App />, root));
}
