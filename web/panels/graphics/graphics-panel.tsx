import { type Signal, useSignal } from "@preact/signals";
import { Download, Grid3x3 } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { FigurePoint, ViewName } from "../../../worker/features/graphics/inspector/figures.ts";
import { download } from "../../tab/person.ts";
import { IconButton } from "../../ui/controls.tsx";
import { LoadError } from "../../ui/lazy.tsx";
import { preference } from "../../ui/preference.ts";
import { Tabs } from "../../ui/tabs.tsx";
import { attempt } from "../../ui/toasts.tsx";
import { useAsync } from "../../ui/use-async.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { OriginView } from "../origin/origin-view.tsx";
import { askAbout, Details } from "./details.tsx";
import { type ChosenBy, FigureView } from "./figure.tsx";
import { MenuSelect, Options, type Settings, USUAL_SETTINGS } from "./options.tsx";

const VIEWS: Record<ViewName, string> = {
  sprites: "Sprites",
  tiles: "Tiles",
  palette: "Palette",
  background: "Backgrounds",
  grid: "Grid",
  pixels: "Pixels",
};
const ZOOMS = { 0: "Fit", 1: "1×", 2: "2×", 3: "3×", 4: "4×", 8: "8×" };

const openView = preference<string>("graphicsView", "sprites");
const zoom = preference("graphicsZoom", "0");
const hasRules = preference("graphicsLines", true);

function Viewer({ machine, view, settings }: PanelProps & { view: ViewName; settings: Signal<Settings> }) {
  const request = { view, ...settings.value };
  const isRunning = machine.status.value.running;
  const read = () => machine.use((service) => service.showGraphics(request));
  const { value: shown, error } = useLive(machine, read, [settings.value, isRunning]);

  const pointed = useSignal<FigurePoint | undefined>(undefined);
  const chosen = useSignal<FigurePoint | undefined>(undefined);
  const spot = pointed.value ?? chosen.value;
  const find = (at: FigurePoint) => machine.use((service) => service.findGraphics(at));
  const { value: findings } = useAsync(
    async () => spot && find(spot),
    [shown, spot?.figure, spot?.x, spot?.y],
  );
  const choose = async (at: FigurePoint | undefined, by: ChosenBy) => {
    [chosen.value, pointed.value] = [at, undefined];
    const [item] = at && by !== "arrow" ? await find(at) : [];
    // A click selects the sprite itself, so that the selection follows it as it moves.
    if (item?.anchor && by === "pointer") chosen.value = item.anchor;
    if (item && (item.pixel || (by === "enter" && item.parts?.[0])))
      await attempt(() => askAbout(machine, item, shown?.isMidFrame));
  };

  const figures = useRef<HTMLDivElement>(null);
  const save = () =>
    [...(figures.current?.querySelectorAll("canvas") ?? [])]
      .at(-1)
      ?.toBlob((png) => png && download(`${view}.png`, png));

  return (
    <>
      <div class="row">
        {shown && view !== "pixels" && <Options shown={shown} settings={settings} isRunning={isRunning} />}
        <MenuSelect
          label="Zoom"
          menu={{ options: ZOOMS, chosen: zoom.value }}
          choose={(to) => (zoom.value = to)}
        />
        <IconButton
          icon={Grid3x3}
          label="Grid lines"
          aria-pressed={hasRules.value}
          onClick={() => (hasRules.value = !hasRules.value)}
        />
        <IconButton icon={Download} label="Save as PNG" disabled={!shown?.figures.length} onClick={save} />
      </div>
      <LoadError error={error} />
      <div class="graphics-figures" ref={figures}>
        {shown?.figures.map((figure) => (
          <FigureView
            key={figure.name}
            figure={figure}
            zoom={Number(zoom.value) || undefined}
            hasRules={hasRules.value}
            chosen={chosen.value}
            highlight={findings?.[0]?.boxes[figure.name]}
            point={(at) => (pointed.value = at)}
            choose={choose}
          />
        ))}
        {shown && (
          <p class="quiet">
            {[shown.summary, shown.chip && `Video: ${shown.chip.mode}.`, ...shown.notes].join(" ")}
          </p>
        )}
      </div>
      <Details machine={machine} findings={findings} isMidFrame={shown?.isMidFrame} />
    </>
  );
}

export function Panel({ machine }: PanelProps) {
  const settings = useSignal(USUAL_SETTINGS);
  const view = (openView.value in VIEWS ? openView.value : "sprites") as ViewName;
  return (
    <>
      <div class="graphics">
        <Tabs label="View" tabs={VIEWS} chosen={openView}>
          <Viewer key={view} machine={machine} view={view} settings={settings} />
        </Tabs>
      </div>
      <OriginView machine={machine} />
    </>
  );
}
