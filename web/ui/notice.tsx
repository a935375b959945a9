import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Button, IconButton } from "./controls.tsx";

export function Notice(props: {
  children: ComponentChildren;
  action?: string;
  onAction?: () => unknown;
  onDismiss?: () => unknown;
  isError?: boolean;
}) {
  return (
    <div class={props.isError ? "notice error" : "notice"} role={props.isError ? "alert" : "status"}>
      <p>{props.children}</p>
      {props.action && <Button onClick={props.onAction}>{props.action}</Button>}
      {props.onDismiss && <IconButton icon={X} label="Not now" onClick={props.onDismiss} />}
    </div>
  );
}
