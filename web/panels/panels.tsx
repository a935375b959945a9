import type { ComponentType } from "preact";
import { feed } from "../tab/tab.ts";
import { openPanel } from "../tab/view.ts";
import { LoadError } from "../ui/lazy.tsx";
import { Tabs } from "../ui/tabs.tsx";
import { useAsync } from "../ui/use-async.ts";
import type { PanelProps } from "./common/panel-props.ts";
import { FeedPanel } from "./feed/feed-panel.tsx";

/** A panel is one line here. Its code is fetched when it is first opened. */
const PANELS: Record<string, [label: string, load: () => Promise<{ Panel: ComponentType<PanelProps> }>]> = {
  feed: ["Feed", async () => ({ Panel: () => <FeedPanel entries={feed.entries} /> })],
  states: ["States", () => import("./states/states-panel.tsx")],
  timeline: ["Timeline", () => import("./timeline/timeline-panel.tsx")],
  script: ["Script", () => import("./script/script-panel.tsx")],
  regression: ["Tests", () => import("./regression/regression-panel.tsx")],
  explore: ["Explore", () => import("./explore/explore-panel.tsx")],
  source: ["Source", () => import("./source/source-panel.tsx")],
  debugger: ["Debug", () => import("./debugger/debugger-panel.tsx")],
  code: ["Code", () => import("./code/code-panel.tsx")],
  messages: ["Messages", () => import("./messages/messages-panel.tsx")],
  profile: ["Profile", () => import("./profile/profile-panel.tsx")],
  memory: ["Memory", () => import("./memory/memory-panel.tsx")],
  graphics: ["Graphics", () => import("./graphics/graphics-panel.tsx")],
  events: ["Events", () => import("./events/events-panel.tsx")],
  audio: ["Sound", () => import("./audio/audio-panel.tsx")],
  cheats: ["Cheats", () => import("./cheats/cheats-panel.tsx")],
  patch: ["Patch", () => import("./patch/patch-panel.tsx")],
  build: ["Build", () => import("./build/build-panel.tsx")],
};

const LABELS = Object.fromEntries(Object.entries(PANELS).map(([id, [label]]) => [id, label]));

export function Panels({ machine }: PanelProps) {
  const { value, error } = useAsync(
    async () => (PANELS[openPanel.value] ?? PANELS.feed)?.[1](),
    [openPanel.value],
  );
  return (
    <section class="panels" aria-label="Panels">
      <Tabs label="Panel" tabs={LABELS} chosen={openPanel}>
        <LoadError error={error} />
        {value && <value.Panel key={machine.run.id} machine={machine} />}
      </Tabs>
    </section>
  );
}
