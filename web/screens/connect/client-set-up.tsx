import { signal } from "@preact/signals";
import { Copyable } from "../../ui/controls.tsx";
import { Tabs } from "../../ui/tabs.tsx";

import { CLIENTS } from "./clients.ts";

const client = signal("Claude Code");

export function ClientSetUp({ url }: { url: string }) {
  const { where, setUp } = CLIENTS[client.value] as (typeof CLIENTS)[string];
  return (
    <Tabs
      label="Client"
      chosen={client}
      tabs={Object.fromEntries(Object.keys(CLIENTS).map((name) => [name, name]))}
    >
      <p class="quiet">{where}</p>
      <Copyable text={setUp(url)} label={`the set-up for ${client.value}`} />
    </Tabs>
  );
}
