import { useSignal } from "@preact/signals";
import { encode } from "uqr";
import { namesRelay, parseRelayAddress, relayUrl } from "../../link/address.ts";
import type { Grant } from "../../link/sharing/grants.ts";
import type { Sharing } from "../../link/sharing/sharing.ts";
import { feed } from "../../tab/tab.ts";
import { Button, Choice, Copyable, type Fields, Form } from "../../ui/controls.tsx";
import { say } from "../../ui/toasts.tsx";
import { ClientSetUp } from "./client-set-up.tsx";

const HOUR_MS = 3_600_000;
const LIFETIMES = { "1": "in an hour", "24": "in a day", "168": "in a week", never: "never" };
const PLAYER_PORTS = {
  "1": "player 2",
  "0": "player 1",
  "2": "player 3",
  "3": "player 4",
  "0,1,2,3,4": "any player",
};
const ROLES = {
  viewer: "Watches and hears the machine on your stage, and pins notes. The ROM stays here.",
  player: "Watches, and presses buttons.",
  agent: "Drives and inspects your machines, with none of your files. It can read your ROMs, through memory.",
};

function QrCode({ text }: { text: string }) {
  const { data, size } = encode(text, { border: 2 });
  const dots = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The link as a QR code">
      <path d={dots.join("")} />
    </svg>
  );
}

function Link({ sharing, grant, base }: { sharing: Sharing; grant: Grant; base: string }) {
  const { id, role, ports, expiresAt } = grant;
  const url = sharing.urlOf(grant, base);
  const connected = [
    ...sharing.guests.all.value.filter((guest) => guest.grant.id === id).map(({ name }) => name),
    ...[...sharing.agents.value].filter(([, other]) => other === id).map(([session]) => feed.nameOf(session)),
  ];
  const whichPlayer =
    role === "player" ? ` (${PLAYER_PORTS[ports.join() as keyof typeof PLAYER_PORTS]})` : "";
  return (
    <li class="grant">
      <div class="stack">
        <div class="row spread">
          <h3>
            {role} link{whichPlayer}
          </h3>
          <Button
            aria-label={`Revoke the ${role} link`}
            onClick={() => sharing.grants.revoke((other) => other.id === id)}
          >
            Revoke
          </Button>
        </div>
        <p class="quiet">
          {ROLES[role]}{" "}
          {expiresAt !== null &&
            `Expires ${new Date(expiresAt).toLocaleString("en", { dateStyle: "medium", timeStyle: "short" })}.`}
        </p>
        <Copyable text={url} label={`the ${role} link`} />
        {role === "agent" && (
          <details>
            <summary>Set-up for each client</summary>
            <ClientSetUp url={url} />
          </details>
        )}
        <p role="status">
          <span class={connected.length > 0 ? "dot on" : "dot"} />{" "}
          {connected.length > 0 ? `Connected: ${connected.join(", ")}` : "Nobody is connected."}
        </p>
      </div>
      <QrCode text={url} />
    </li>
  );
}

function Reach({ sharing }: { sharing: Sharing }) {
  const link = sharing.link.value;
  if (!link) return null;
  if (link.state.value !== "connected")
    return (
      <p class="notice error" role="status">
        No relay answers at {new URL(sharing.relay.value).host}, so these links do not work now.{" "}
        {link.refusal.value}
      </p>
    );
  if (link.urls.value.length > 0) return null;
  return (
    <p class="notice" role="status">
      <span>
        These links work only on this machine. For your local network, start romtab with{" "}
        <code>--host 0.0.0.0</code>. For anyone else, use a hosted relay, below.
      </span>
    </p>
  );
}

function HostedRelay({ sharing }: { sharing: Sharing }) {
  const { grants } = sharing;
  /** This holds the relay that the person asked for, until they agree to lose their links. */
  const wanted = useSignal<string | undefined>(undefined);
  const move = (relay: string) => {
    wanted.value = undefined;
    return grants.moveTo(relay);
  };
  const use = ({ relay = "" }: Fields) => {
    const typed = relay.trim();
    const address = typed && parseRelayAddress(typed).href;
    const current = [sharing.relay.value, ...(sharing.link.value?.urls.value ?? [])];
    wanted.value = undefined;
    if (current.some((known) => namesRelay(typed || relayUrl.value.href, known)))
      say("You already share through that relay, so your links stay as they are.");
    else if (grants.all.length > 0) wanted.value = address;
    else return move(address);
  };
  const count = grants.all.length;
  const asked = wanted.value;
  return (
    <details open={grants.stored.value.relay !== ""}>
      <summary>Share through a hosted relay</summary>
      <p class="quiet">Its operator can see what passes through it.</p>
      <Form onSubmit={use}>
        <input
          name="relay"
          aria-label="The hosted relay's address"
          placeholder="https://relay.example"
          defaultValue={grants.stored.value.relay}
        />
        <button type="submit">Use it</button>
      </Form>
      {asked !== undefined && (
        <div class="notice" role="alert">
          <span>
            A link names its relay, so moving to {asked ? new URL(asked).origin : "this page's relay"} revokes{" "}
            {count === 1 ? "your link" : `your ${count} links`}.
          </span>
          <Button onClick={() => (wanted.value = undefined)}>Stay here</Button>
          <Button class="danger" onClick={() => move(asked)}>
            Revoke and move
          </Button>
        </div>
      )}
    </details>
  );
}

export function Share({ sharing }: { sharing: Sharing }) {
  const { grants } = sharing;
  const lifetime = useSignal<keyof typeof LIFETIMES>("24");
  const playerPorts = useSignal<keyof typeof PLAYER_PORTS>("1");
  const urls = sharing.link.value?.urls.value ?? [];
  const address = useSignal("");
  const base = urls.find((url) => url === address.value) ?? urls[0] ?? sharing.relay.value;
  const make = (role: Grant["role"]) =>
    grants.add(sharing.relay.value, {
      role,
      ports: role === "player" ? playerPorts.value.split(",").map(Number) : [],
      expiresAt: lifetime.value === "never" ? null : Date.now() + Number(lifetime.value) * HOUR_MS,
    });
  return (
    <div class="stack">
      <div class="row">
        {(["viewer", "player", "agent"] as const).map((role) => (
          <Button key={role} class="primary" onClick={() => make(role)}>
            New {role} link
          </Button>
        ))}
      </div>
      <div class="row spread">
        <Choice label="A new link expires" state={lifetime} options={LIFETIMES} />
        <Choice label="A player is" state={playerPorts} options={PLAYER_PORTS} />
      </div>
      <Reach sharing={sharing} />
      {urls.length > 1 && (
        <Choice label="Address" state={address} options={Object.fromEntries(urls.map((url) => [url, url]))} />
      )}
      <ul aria-label="Links">
        {grants.all.toReversed().map((grant) => (
          <Link key={grant.id} sharing={sharing} grant={grant} base={base} />
        ))}
      </ul>
      <HostedRelay sharing={sharing} />
    </div>
  );
}
