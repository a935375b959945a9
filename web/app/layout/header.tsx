import { Gamepad2, LibraryBig, Settings, Share2 } from "lucide-preact";
import { linkState, showConnect } from "../../screens/connect/connect-dialog.tsx";
import { showShare } from "../../screens/connect/show-share.tsx";
import { owner, tab } from "../../tab/tab.ts";
import { view } from "../../tab/view.ts";
import { Button, IconButton } from "../../ui/controls.tsx";

const VIEWS = [
  ["play", "Play", Gamepad2],
  ["library", "Library", LibraryBig],
] as const;

const showSettings = async () => (await import("./settings-dialog.tsx")).showSettings();

export function Brand() {
  return (
    <h1>
      <img src="icon.svg" alt="" width={28} height={28} />
      <span class="wide-only">romtab</span>
    </h1>
  );
}

export function Header() {
  const isOwner = tab.value.kind === "owner";
  const guests = owner.value?.sharing.guests.all.value.length ?? 0;
  const isConnected = linkState.value === "connected";
  return (
    <header class="top">
      <Brand />
      <nav class="row" aria-label="Views">
        {isOwner &&
          VIEWS.map(([id, label, icon]) => (
            <Button
              key={id}
              class="plain"
              icon={icon}
              aria-current={(view.value === "play") === (id === "play") && "page"}
              onClick={() => (view.value = id)}
            >
              {label}
            </Button>
          ))}
      </nav>
      {isOwner && linkState.value !== "hosted" && (
        <Button class="plain" onClick={showConnect}>
          <span class={isConnected ? "dot on" : "dot"} />
          <span class="wide-only">{isConnected ? "Ready for agents" : "No relay"}</span>
        </Button>
      )}
      {isOwner && (
        <Button class="plain" icon={Share2} onClick={showShare}>
          <span class="wide-only">Share</span>
          {guests > 0 && (
            <span class="good" title="Guests">
              {guests}
            </span>
          )}
        </Button>
      )}
      <IconButton icon={Settings} label="Settings" onClick={showSettings} />
    </header>
  );
}
