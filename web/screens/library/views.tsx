/** Every view but the stage. */
import { thisBuild } from "../../tab/this-build.ts";
import { view } from "../../tab/view.ts";
import { BinView } from "./history/bin-view.tsx";
import { HistoryView } from "./history/history-view.tsx";
import { OldRunsView } from "./history/old-runs-view.tsx";
import { LibraryView } from "./library-view.tsx";
import { Alternatives } from "./storage/alternatives.tsx";

/** A tester has only one game, so its history takes the place of the library. */
const VIEWS = {
  library: thisBuild ? HistoryView : LibraryView,
  history: HistoryView,
  bin: BinView,
  oldRuns: OldRunsView,
};

export function LibraryViews() {
  if (view.value === "play") return null;
  const View = VIEWS[view.value];
  return (
    <section class={View === LibraryView ? "page stack" : "page history stack"}>
      {view.value === "library" && <Alternatives />}
      <View />
    </section>
  );
}
