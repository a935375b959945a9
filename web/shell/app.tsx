import { FeedPanel } from "../feed/feed-panel.tsx";
import { isDragging } from "../library/accept-files.ts";
import { StorageNotices } from "../library/storage-notices.tsx";
import { focused, focusedArcade } from "../play/focus.ts";
import { feed, tab } from "../tab/tab.ts";
import { Dialog } from "./dialog.tsx";
import { Header } from "./header.tsx";
import { lazy } from "./lazy.tsx";
import { Notices } from "./notices.tsx";
import { Toasts } from "./toasts.tsx";
import { isLivestream, view } from "./view.ts";
import { Welcome } from "./welcome.tsx";

const LibraryViews = lazy(async () => (await import("../library/views.tsx")).LibraryViews);
const Workbench = lazy(async () => (await import("./workbench.tsx")).Workbench);

function WholeFeed() {
  return (
    <section class="page narrow stack">
      <h2>Live feed</h2>
      <FeedPanel entries={feed.entries} />
    </section>
  );
}

function Content() {
  const state = tab.value;
  if (state.kind === "watching") return <WholeFeed />;
  if (state.kind !== "owner") return null;
  if (view.value !== "play") return <LibraryViews />;
  if (focused.value || focusedArcade.value) return <Workbench />;
  return (
    <>
      {!isLivestream && <Welcome />}
      {(isLivestream || feed.entries.value.length > 0) && <WholeFeed />}
    </>
  );
}

export function App() {
  return (
    <>
      <Header />
      <main>
        <Notices />
        {tab.value.kind === "owner" && <StorageNotices />}
        <Content />
      </main>
      {isDragging.value && <div class="drop-hint">Drop to open</div>}
      <Dialog />
      <Toasts />
    </>
  );
}
