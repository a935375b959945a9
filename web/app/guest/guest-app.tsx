import { useSignal } from "@preact/signals";
import { Gamepad2, Maximize, Volume2, VolumeX } from "lucide-preact";
import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Platform } from "../../../worker/platforms/contract/platform.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { toggleFullScreen } from "../../actions/commands.ts";
import { FeedPanel } from "../../panels/feed/feed-panel.tsx";
import { showControls } from "../../screens/play/input/controls-dialog.tsx";
import { listenToGamepads } from "../../screens/play/input/gamepads.ts";
import { type Controls, sendInputTo } from "../../screens/play/input/input-target.ts";
import { listenToKeyboard } from "../../screens/play/input/keyboard.ts";
import { showsTouchPad, TouchPad } from "../../screens/play/input/touch-pad.tsx";
import { StreamedScreen } from "../../screens/play/streamed-screen.tsx";
import { Button, Choice, Field, type Fields, Form, IconButton } from "../../ui/controls.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Notice } from "../../ui/notice.tsx";
import { Toasts } from "../../ui/toasts.tsx";
import { Brand } from "../layout/header.tsx";
import { GuestConnection, guestName } from "./guest-connection.ts";
import { isListening, toggleListening } from "./guest-sound.ts";

type GuestProps = { connection: GuestConnection };

/** The guest's keyboard and gamepad use player one's bindings, whichever port the guest was given. */
function Pad({ connection, platform, port }: GuestProps & { platform: Platform; port: number }) {
  const controls: Controls = {
    id: platform.id,
    name: platform.name,
    ports: platform.ports.slice(port, port + 1),
    switches: port === 0 ? platform.switches : undefined,
  };
  useLayoutEffect(() => {
    const held = new Map<string, string[]>();
    return sendInputTo({
      controls,
      send: (_, buttons, holder) => connection.press(port, [...held.set(holder, buttons).values()].flat()),
    });
  }, [platform, port]);
  return (
    <>
      {showsTouchPad.value && <TouchPad buttons={controls.ports[0]?.buttons ?? {}} />}
      <div class="console-keys row">
        You have {platform.ports[port]?.name}.
        <Button icon={Gamepad2} onClick={() => showControls(controls)}>
          Controls
        </Button>
      </div>
    </>
  );
}

function GuestStage({ connection }: GuestProps) {
  const stage = connection.casts.stage.value;
  const chosen = useSignal("");
  if (!stage)
    return (
      <p class="page empty">
        {connection.problem.value === undefined && "The owner has no game on the stage yet."}
      </p>
    );
  const platform = platformById(stage.platform);
  const ports = connection.ports.value.filter((port) => platform.ports[port]);
  const port = ports.find((granted) => String(granted) === chosen.value) ?? ports[0];
  return (
    <section class={showsTouchPad.value && port !== undefined ? "stage touch" : "stage"} aria-label="Stage">
      <div class="monitors">
        <StreamedScreen
          key={connection.casts.picture.value === null}
          title={stage.title}
          aspect={platform.screen.aspect}
          image={connection.casts.picture.value ?? undefined}
        />
      </div>
      {port !== undefined && <Pad connection={connection} platform={platform} port={port} />}
      {port === undefined && connection.ports.value.length > 0 && (
        <Notice>The {platform.name} has no second controller for you.</Notice>
      )}
      <div class="toolbar">
        <div class="row">
          <strong>{stage.title}</strong>
          <span class="frame-counter quiet">
            frame {stage.frame}
            {stage.running ? "" : ", paused"}
          </span>
        </div>
        <div class="row">
          {ports.length > 1 && (
            <Choice
              label="Play as"
              state={chosen}
              options={Object.fromEntries(ports.map((at) => [at, platform.ports[at]?.name ?? ""]))}
            />
          )}
          <Button
            icon={isListening.value ? Volume2 : VolumeX}
            aria-pressed={isListening.value}
            onClick={toggleListening}
          >
            Sound
          </Button>
          {document.fullscreenEnabled && (
            <IconButton icon={Maximize} label="Full screen" onClick={toggleFullScreen} />
          )}
        </div>
      </div>
    </section>
  );
}

function GuestApp({ connection }: GuestProps) {
  const pin = ({ text = "" }: Fields) => {
    if (!connection.send({ type: "note", text, serial: connection.casts.stage.value?.serial }))
      throw new Error("There is no connection, so the note was not sent.");
  };
  return (
    <>
      <header class="top">
        <Brand />
        <p class="quiet">You are a guest, {connection.ports.value.length > 0 ? "playing" : "watching"}.</p>
      </header>
      <main>
        {connection.problem.value && <Notice>{connection.problem.value}</Notice>}
        <div class="workbench">
          <GuestStage connection={connection} />
          <section class="panels" aria-label="Notes and feed">
            <div class="tab-panel">
              <Form onSubmit={({ name = "" }) => connection.rename(name)}>
                <input
                  name="name"
                  aria-label="Your name"
                  placeholder="Your name"
                  maxLength={40}
                  defaultValue={guestName.value}
                />
                <button type="submit">Set name</button>
              </Form>
              <Form clears onSubmit={pin}>
                <Field name="text" required label="Note" hint="What did you notice?" maxLength={2000} />
                <button type="submit">Pin note</button>
              </Form>
              <FeedPanel entries={connection.casts.feed} />
            </div>
          </section>
        </div>
      </main>
      <Dialog />
      <Toasts />
    </>
  );
}

export function startGuest(root: HTMLElement, room: string, token: string): void {
  listenToKeyboard();
  listenToGamepads();
  render(<GuestApp connection={new GuestConnection(room, token)} />, root);
}
