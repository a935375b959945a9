import { FeedPanel } from "../../panels/feed/feed-panel.tsx";
import { isDragging } from "../../screens/library/files/accept-files.ts";
import { StorageNotices } from "../../screens/library/storage/storage-notices.tsx";
import { focused, focusedArcade } from "../../tab/focus.ts";
import { feed, tab } from "../../tab/tab.ts";
import { isLivestream, view } from "../../tab/view.ts";
import { Dialog } from "../../ui/dialog.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { Toasts } from "../../ui/toasts.tsx";
import { Header } from "./header.tsx";
import { Notices } from "./notices.tsx";
import { Welcome } from "./welcome.tsx";

const LibraryViews = lazy(async () => (await import("../../screens/library/views.tsx")).LibraryViews);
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
