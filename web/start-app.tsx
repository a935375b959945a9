import { render } from "preact";
import { acceptFiles } from "./library/accept-files.ts";
import { lookAfterLibrary } from "./library/storage.ts";
import { goOffline } from "./offline/service-worker.ts";
import { keepWatches } from "./panels/build/keep-watches.ts";
import { tellOfCaveats } from "./play/caveats.ts";
import { bindPersonToStage, followAgents } from "./play/focus.ts";
import { listenToGamepads } from "./play/input/gamepads.ts";
import { listenToKeyboard } from "./play/input/keyboard.ts";
import { pauseWhenAway } from "./play/presence.ts";
import { playSound } from "./play/sound/sound.ts";
import { thisBuild } from "./playtest-build/this-build.ts";
import { broadcastToGuests } from "./sharing/broadcast.ts";
import { App } from "./shell/app.tsx";
import { say } from "./shell/toasts.tsx";
import { startTab } from "./tab/tab.ts";
import { openReplayLinks } from "./timeline/open-run.tsx";

/** The page of someone who has a library of their own: all but a guest. */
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
    void import("./playtest-build/playtest-app.tsx").then((app) => app.startPlaytestBuild(build, root));
    return;
  }
  followAgents();
  acceptFiles();
  keepWatches();
  openReplayLinks();
  broadcastToGuests();
  if (location.hash.startsWith("#live=")) say("This live link is cut off. Ask for it again.", true);
  render(<App />, root);
}
