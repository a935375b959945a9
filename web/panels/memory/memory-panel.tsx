import type { PanelProps } from "../common/panel-props.ts";
import { HexView } from "./hex-view.tsx";
import { RamSearch } from "./ram-search.tsx";
import { VariableFinder } from "./variable-finder.tsx";
import { Variables } from "./variables.tsx";
import { WatchList } from "./watch-list.tsx";

export function Panel({ machine }: PanelProps) {
  return (
    <>
      <HexView machine={machine} />
      <h2>Variables</h2>
      <Variables machine={machine} />
      <h2>Watch</h2>
      <WatchList machine={machine} />
      <h2>Find a number that the screen shows</h2>
      <VariableFinder machine={machine} />
      <h2>Search RAM</h2>
      <RamSearch machine={machine} />
    </>
  );
}
