import { computed } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { shellCommand } from "../../../worker/base/shell.ts";
import { parseRelayAddress, pointAtRelay, relayUrl, siteUrl } from "../../link/address.ts";
import { owner } from "../../tab/tab.ts";
import { Copyable, Form } from "../../ui/controls.tsx";
import { showDialog } from "../../ui/dialog.tsx";
import { ClientSetUp } from "./client-set-up.tsx";
import { showShare } from "./show-share.tsx";

export const linkState = computed(() => owner.value?.link.value?.state.value ?? "offline");
const STATES = {
  connected: "This tab is connected to the relay, and ready for an agent's calls.",
  refused: "Another browser has the relay. Take over to bring agents' calls here.",
  hosted: "This is a hosted relay, where each agent comes through a link of its own.",
  blocked: "This tab cannot reach the relay.",
  offline: "This tab cannot reach a relay. Playing works without one; an agent needs it.",
};

const LOCKED =
  "The relay asks for its token. Open the page by the address that romtab printed, which holds it.";

type Access = { kind: "open" | "locked" } | { kind: "token"; token: string };

/**
 * Asks whether the relay needs its token. An agent lacks the page's cookie, so its address must then hold the token.
 */
async function askForAccess(): Promise<Access> {
  if (relayUrl.value.origin !== location.origin) return { kind: "open" };
  const response = await fetch(new URL("token", relayUrl.value)).catch(() => undefined);
  if (response?.status === 401) return { kind: "locked" };
  const token = (await response?.json().catch(() => undefined))?.token;
  return typeof token === "string" ? { kind: "token", token } : { kind: "open" };
}

async function switchRelay(address: string): Promise<void> {
  const sharing = owner.value?.sharing;
  if (parseRelayAddress(address).href !== relayUrl.value.href)
    await sharing?.grants.stayOn(sharing.relay.value);
  pointAtRelay(address);
}

function Connect({ first }: { first: Access }) {
  const state = linkState.value;
  const relay = relayUrl.value;
  const [access, setAccess] = useState(first);
  useEffect(() => void askForAccess().then(setAccess), [state, relay]);
  const url = new URL(`mcp${relay.search}`, relay);
  if (access.kind === "token") url.searchParams.set("token", access.token);
  return (
    <div class="stack">
      <p role="status">
        <span class={state === "connected" ? "dot on" : "dot"} />{" "}
        {access.kind === "locked" && state === "offline" ? LOCKED : STATES[state]}{" "}
        {state === "blocked" && owner.value?.link.value?.refusal.value}
      </p>
      <ClientSetUp url={url.href} />
      {url.searchParams.has("token") && (
        <p class="quiet">
          This address holds the relay's token, which opens your files. Give others a link from Share.
        </p>
      )}
      <details open={state === "offline" || state === "blocked"}>
        <summary>Use another relay</summary>
        <p class="quiet">
          Run this in romtab's folder to start one that lets this page in, then give its address.
        </p>
        <Copyable
          text={shellCommand("npm", "start", "--", "--no-open", "--allow-origin", location.origin)}
          label="the relay's command"
        />
        <Form onSubmit={({ address = "" }) => switchRelay(address)}>
          <input
            name="address"
            aria-label="The relay's address"
            placeholder="http://127.0.0.1:7331"
            defaultValue={relay.href === siteUrl.href ? "" : relay.href}
          />
          <button type="submit">Connect</button>
        </Form>
      </details>
    </div>
  );
}

export async function showConnect(): Promise<void> {
  if (linkState.value === "hosted") void showShare();
  else showDialog("Connect an agent", <Connect first={await askForAccess()} />);
}
