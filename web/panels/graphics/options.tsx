import type { Signal } from "@preact/signals";
import { hexDigits } from "../../../worker/base/hex.ts";
import type { Menu, ViewRequest } from "../../../worker/features/graphics/inspector/figures.ts";
import type { ShownView } from "../../../worker/features/graphics/inspector/inspector.ts";
import { type Fields, Form, Select } from "../../ui/controls.tsx";
import { typedHex } from "../../ui/format.ts";
import { PageButtons, type Paged } from "../common/page-buttons.tsx";

export type Settings = Omit<ViewRequest, "view">;

export const USUAL_SETTINGS: Settings = {
  layer: "",
  alone: false,
  source: "",
  format: "",
  palette: "",
  offset: 0,
  columns: 32,
  tall: false,
};

const MENU_LABELS = { layer: "Layer", source: "Source", format: "Format", palette: "Palette" };
const COLUMNS = Object.fromEntries([8, 16, 32, 64].map((count) => [count, `${count} across`]));

export function MenuSelect({
  label,
  menu,
  choose,
}: {
  label: string;
  menu: Menu;
  choose(value: string): void;
}) {
  const options = Object.entries(menu.options);
  return <Select label={label} title={label} value={menu.chosen} options={options} choose={choose} />;
}

function Pager(page: Paged) {
  const { offset, total, go } = page;
  const submit = ({ offset: text = "0" }: Fields) => {
    const number = Number(typedHex(text));
    if (!(number < total)) throw new Error(`"${text}" is not a hex offset below ${hexDigits(total, 1)}.`);
    go(number);
  };
  return (
    <Form onSubmit={submit}>
      <input key={offset} name="offset" aria-label="Offset in hex" defaultValue={hexDigits(offset, 1)} />
      <PageButtons {...page} />
    </Form>
  );
}

/** Shows the settings that apply to the current view. */
export function Options({
  shown,
  settings,
  isRunning,
}: {
  shown: ShownView;
  settings: Signal<Settings>;
  isRunning: boolean;
}) {
  const { view, menus = {}, pages, chip } = shown;
  const { columns, offset, line } = settings.value;
  const change = (changes: Partial<Settings>) => (settings.value = { ...settings.value, ...changes });
  const check = (field: "alone" | "tall", label: string) => (
    <label class="row">
      <input
        type="checkbox"
        checked={settings.value[field]}
        onChange={(event) => change({ [field]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
  return (
    <>
      {Object.entries(MENU_LABELS).map(([field, label]) => {
        const menu = menus[field as keyof typeof menus];
        const choose = (value: string) =>
          change({ [field]: value, ...(field === "source" && { offset: 0 }) });
        return menu && <MenuSelect key={field} label={label} menu={menu} choose={choose} />;
      })}
      {view === "tiles" && (
        <MenuSelect
          label="Columns"
          menu={{ options: COLUMNS, chosen: String(columns) }}
          choose={(count) => change({ columns: Number(count) })}
        />
      )}
      {view === "tiles" && check("tall", "In pairs")}
      {view === "grid" && chip && check("alone", "Alone")}
      {pages && <Pager {...pages} offset={offset} go={(to) => change({ offset: to })} />}
      {chip?.followsBeam && (
        <input
          type="number"
          aria-label="As at scanline"
          title={
            isRunning ? "Pause to choose a scanline" : "Show the chip as it was when this line was drawn"
          }
          placeholder="Line"
          min={0}
          max={chip.lines - 1}
          disabled={isRunning}
          value={line}
          onChange={({ currentTarget: field }) =>
            field.reportValidity() && change({ line: field.value === "" ? undefined : field.valueAsNumber })
          }
        />
      )}
    </>
  );
}
