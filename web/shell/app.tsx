import { useEffect } from "preact/hooks";
import { Joypad } from "../../worker/libretro/api.ts";
import { platformById } from "../../worker/platforms/index.ts";
import { FeedPanel } from "../feed/feed-panel.tsx";
import { relayUrl } from "../link/address.ts";
import { Screen } from "../play/screen.tsx";
import type { Slot } from "../room/slot.ts";
import type { Owner } from "../tab/owner.ts";
import { callTool } from "../tab/person.ts";
import { feed, tab } from "../tab/tab.ts";
import { attempt, Toasts } from "./toasts.tsx";

const { UP, DOWN, LEFT, RIGHT, A, B, X, Y, L, R, START, SELECT } = Joypad;
const KEYS: Record<string, number> = {
  ArrowUp: UP,
  ArrowDown: DOWN,
  ArrowLeft: LEFT,
  ArrowRight: RIGHT,
  KeyX: A,
  KeyZ: B,
  KeyS: X,
  KeyA: Y,
  KeyQ: L,
  KeyW: R,
  Enter: START,
  ShiftRight: SELECT,
};

function open(file: File | undefined): void {
  if (!file) return;
  void attempt(async () => {
    await callTool("loadMedia", { path: file.name }, { files: [file] });
    await callTool("host", { op: "resume" });
  });
}

function Game({ slot }: { slot: Slot }) {
  useEffect(() => {
    const buttons = Object.entries(platformById(slot.run.platform).ports[0]?.buttons ?? {});
    const down = new Set<unknown>();
    const listener = (event: KeyboardEvent) => {
      if (!(event.code in KEYS)) return;
      event.preventDefault();
      down[event.type === "keydown" ? "add" : "delete"](KEYS[event.code]);
      slot.tell((service) =>
        service.setButtons(
          0,
          buttons.filter(([, signal]) => down.has(signal)).map(([name]) => name),
        ),
      );
    };
    [window.onkeydown, window.onkeyup] = [listener, listener];
  }, [slot]);
  const op = slot.status.value.running ? "pause" : "resume";
  return (
    <>
      <Screen slot={slot} />
      <button type="button" onClick={() => attempt(() => callTool("host", { op, machine: slot.name }))}>
        {op}
      </button>
    </>
  );
}

function Active({ owner }: { owner: Owner }) {
  const slot = owner.room.roster.slots.value.at(-1);
  const link = owner.link.value;
  const line = `claude mcp add --transport http romtab ${new URL("mcp", relayUrl.value)}`;
  window.ondragover = (event) => event.preventDefault();
  window.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  return (
    <>
      <label>
        Open a ROM <input type="file" onChange={(event) => open(event.currentTarget.files?.[0])} />
      </label>
      <p>
        <code>{line}</code>{" "}
        <button type="button" onClick={() => navigator.clipboard.writeText(line)}>
          Copy
        </button>
      </p>
      {link?.state.value === "refused" && (
        <p>
          Another browser has the relay.{" "}
          <button type="button" onClick={() => link.connect({ takeOver: true })}>
            Take over
          </button>
        </p>
      )}
      {slot && <Game slot={slot} />}
    </>
  );
}

export function App() {
  const state = tab.value;
  return (
    <main>
      <h1>romtab</h1>
      {state.kind === "owner" && <Active owner={state.owner} />}
      {state.kind === "watching" && (
        <p>
          Another tab is active.{" "}
          <button type="button" onClick={state.takeOver}>
            Take over
          </button>
        </p>
      )}
      {state.kind === "failed" && <p role="alert">{state.reason}</p>}
      <FeedPanel entries={feed.entries} />
      <Toasts />
    </main>
  );
}
