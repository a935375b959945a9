import type { PanelProps } from "../common/panel-props.ts";
import { HexView } from "./hex-view.tsx";
import { RamSearch } from "./ram-search.tsx";
import { Variables } from "./variables.tsx";
import { WatchList } from "./watch-list.tsx";

export function Panel({ slot }: PanelProps) {
  return (
    <>
      <HexView slot={slot} />
      <h2>Variables</h2>
      <Variables slot={slot} />
      <h2>Watch</h2>
      <WatchList slot={slot} />
      <h2>Search RAM</h2>
      <RamSearch slot={slot} />
    </>
  );
}
