/** The page as a tester gets it: one game, and a button to report a bug. */
import { effect, untracked } from "@preact/signals";
import { Bug, Settings } from "lucide-preact";
import { startGame } from "../library/open-files.ts";
import { siteUrl } from "../link/address.ts";
import { focus, focused, slots } from "../play/focus.ts";
import { Stage } from "../play/stage.tsx";
import { Button, IconButton } from "../shell/controls.tsx";
import { Dialog } from "../shell/dialog.tsx";
import { Notices } from "../shell/notices.tsx";
import { showSettings } from "../shell/settings-dialog.tsx";
import { attempt, Toasts } from "../shell/toasts.tsx";
import { owner } from "../tab/tab.ts";
import type { PlaytestBuild } from "./build-info.ts";
import { reportBug } from "./report-bug.tsx";

/** Goes on where the tester stopped, unless this is a new build. That starts from power-on, with the battery save. */
async function openGame({ title, file, platform, sha1 }: PlaytestBuild): Promise<void> {
  const known = slots.value.findLast(({ run }) => run.sha1 === sha1);
  if (known) return focus(known.name);
  const response = await fetch(new URL(file, siteUrl));
  if (!response.ok) throw new Error(`The game could not be fetched (${response.status}).`);
  const path = `${title}.${file.split(".").at(-1)}`;
  await startGame({ path, platform }, [new File([await response.blob()], path)]);
}

export function startPlaytestBuild(build: PlaytestBuild): void {
  effect(() => void (owner.value && untracked(() => attempt(() => openGame(build)))));
}

export function PlaytestApp({ build }: { build: PlaytestBuild }) {
  const slot = focused.value?.run.sha1 === build.sha1 ? focused.value : undefined;
  return (
    <>
      <header class="top">
        <h1 class="build-title">{build.title}</h1>
        {slot && (
          <Button class="primary" icon={Bug} onClick={() => reportBug(slot)}>
            Report a bug
          </Button>
        )}
        <IconButton icon={Settings} label="Settings" onClick={showSettings} />
      </header>
      <main class="playtest-build">
        <Notices />
        {slot && <Stage slot={slot} />}
      </main>
      <Dialog />
      <Toasts />
    </>
  );
}
