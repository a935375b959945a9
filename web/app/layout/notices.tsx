import { pointAtRelay } from "../../link/address.ts";
import { owner, tab } from "../../tab/tab.ts";
import { thisBuild } from "../../tab/this-build.ts";
import { Notice } from "../../ui/notice.tsx";
import { update } from "../offline/service-worker.ts";

/** Shows whatever keeps this tab from working as usual, and any update that is waiting. */
export function Notices() {
  const state = tab.value;
  const link = owner.value?.link.value;
  return (
    <>
      {state.kind === "failed" && <Notice isError>{state.reason}</Notice>}
      {state.kind === "watching" && (
        <Notice action="Take over" onAction={state.takeOver}>
          {thisBuild
            ? "A game from this site is open in another tab."
            : "Another tab is active. This one shows its feed."}
        </Notice>
      )}
      {link?.state.value === "refused" && (
        <Notice action="Take over" onAction={() => link.connect({ takeOver: true })}>
          Another browser has the relay, so agents' calls go there.
        </Notice>
      )}
      {link?.state.value === "blocked" && (
        <Notice action="Forget that relay" onAction={() => pointAtRelay("")}>
          {link.refusal.value}
        </Notice>
      )}
      {update.value && (
        <Notice action="Update" onAction={update.value.apply}>
          {update.value.changesGame
            ? "A new build of the game is ready. It starts from power-on with your battery save, and you can go back to your place in this one."
            : "A new version of romtab is ready. Updating reloads the page, and your games wait, paused, where they are."}
        </Notice>
      )}
    </>
  );
}
