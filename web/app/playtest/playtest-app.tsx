/** The page as a tester gets it: one game, and a button to report a bug. */
import { effect, signal, untracked } from "@preact/signals";
import { Bug, Settings } from "lucide-preact";
import { render } from "preact";
import type { PlaytestBuild } from "../../../worker/base/protocol/playtest-build.ts";
import { placeIn } from "../../actions/places.ts";
import { goOnIn, playRevision, playRun, powerOn, requireGame } from "../../actions/start-game.ts";
import { StorageNotices } from "../../screens/library/storage/storage-notices.tsx";
import { LibraryViews } from "../../screens/library/views.tsx";
import { Stage } from "../../screens/play/stage.tsx";
import { focus, focused, machines } from "../../tab/focus.ts";
import { owner } from "../../tab/tab.ts";
import { historyGame, view } from "../../tab/view.ts";
import { Button, IconButton } from "../../ui/controls.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import { attempt, Toasts } from "../../ui/toasts.tsx";
import { Notices } from "../layout/notices.tsx";
import { showSettings } from "../layout/settings-dialog.tsx";
import { addBuild } from "./add-build.ts";
import { reportBug } from "./report-bug.tsx";

/** The id of this build's game, once it is on the stage. */
const ownGame = signal<string | undefined>(undefined);

/** Resumes where the tester stopped. A new build starts from power-on instead, and keeps the battery save. */
async function openGame(build: PlaytestBuild): Promise<void> {
  const { game, isNew } = await addBuild(build);
  const place = await placeIn(game.id);
  const loaded = machines.value.find(({ run }) => run.id === place?.id);
  const text = "This is a new build, so it starts from power-on. Your battery save is kept.";
  const afresh = () => powerOn({ rom: game.id }, { text, stays: true });
  if (!place || isNew) {
    if (!(await goOnIn(game.id, build.sha1, () => powerOn({ rom: game.id })))) await afresh();
  } else if (loaded) focus(loaded.name);
  else await playRun(place);
  [ownGame.value, historyGame.value] = [game.id, game.id];
}

function PlaytestApp({ build }: { build: PlaytestBuild }) {
  const game = owner.value && ownGame.value;
  const machine = focused.value?.run.game === game ? focused.value : undefined;
  const isStaged = view.value === "play";
  const playNewest = async () => playRevision(await requireGame(game ?? ""), build.sha1);
  return (
    <>
      <header class="top">
        <h1 class="build-title one-line">{build.title}</h1>
        {machine && (
          <Button class="primary" icon={Bug} onClick={() => reportBug(machine)}>
            Report a bug
          </Button>
        )}
        <IconButton icon={Settings} label="Settings" onClick={showSettings} />
      </header>
      <main class="playtest-build">
        <Notices />
        {game && <StorageNotices />}
        {game && isStaged && machine?.run.sha1 !== build.sha1 && (
          <Notice action="Play the newest build" onAction={playNewest}>
            {machine ? "You are playing an earlier build." : "The game is switched off."}
          </Notice>
        )}
        {machine && isStaged && <Stage machine={machine} />}
        {game && <LibraryViews />}
      </main>
      <Dialog />
      <Toasts />
    </>
  );
}

export function startPlaytestBuild(build: PlaytestBuild, root: HTMLElement): void {
  effect(() => void (owner.value && untracked(() => attempt(() => openGame(build)))));
  render(<PlaytestApp build={build} />, root);
}
