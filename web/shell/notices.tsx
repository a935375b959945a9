import type { ComponentChildren } from "preact";
import { applyUpdate } from "../offline/service-worker.ts";
import { owner, tab } from "../tab/tab.ts";
import { Button } from "./controls.tsx";

export function Notice(props: {
  children: ComponentChildren;
  action?: string;
  onAction?: () => unknown;
  isError?: boolean;
}) {
  return (
    <div class={props.isError ? "notice error" : "notice"} role={props.isError ? "alert" : "status"}>
      <p>{props.children}</p>
      {props.action && <Button onClick={props.onAction}>{props.action}</Button>}
    </div>
  );
}

/** What stands between this tab and its usual work. */
export function Notices() {
  const state = tab.value;
  const link = owner.value?.link.value;
  return (
    <>
      {state.kind === "failed" && <Notice isError>{state.reason}</Notice>}
      {state.kind === "watching" && (
        <Notice action="Take over" onAction={state.takeOver}>
          Another tab is active. This one shows its feed.
        </Notice>
      )}
      {link?.state.value === "refused" && (
        <Notice action="Take over" onAction={() => link.connect({ takeOver: true })}>
          Another browser has the relay, so agents' calls go there.
        </Notice>
      )}
      {applyUpdate.value && (
        <Notice action="Update" onAction={applyUpdate.value}>
          A new version of romtab is ready. Your games go on where they are.
        </Notice>
      )}
    </>
  );
}
