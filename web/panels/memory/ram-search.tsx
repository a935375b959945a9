import { useSignal } from "@preact/signals";
import { Eye } from "lucide-preact";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import { VALUE_TYPES } from "../../../worker/base/memory/reader.ts";
import type { Comparison } from "../../../worker/base/memory/search.ts";
import type { matches } from "../../../worker/features/memory/search.ts";
import { callOn } from "../../tab/person.ts";
import { Field, type Fields, Form, IconButton, List, Select } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { addWatch } from "./watch-list.tsx";

const LISTED = 20;
const COMPARISONS: Record<Comparison, string> = {
  eq: "=",
  ne: "≠",
  gt: ">",
  lt: "<",
  inc: "Went up",
  dec: "Went down",
  changed: "Changed",
  unchanged: "Same",
};

type Found = ResultOf<typeof matches>;

export function RamSearch({ machine }: PanelProps) {
  const search = useSignal<(Found & { type: string }) | undefined>(undefined);
  const submit = async ({ type = "u8", value, compare }: Fields) => {
    const { size, format } = VALUE_TYPES[type] ?? {};
    const args = compare
      ? { op: "searchNext", compare, value: compare.endsWith("changed") ? undefined : value }
      : { op: "search", size, as: format, value };
    search.value = {
      ...(await callOn<Found>(machine, "memory", { ...args, limit: LISTED })),
      type: (compare && search.value?.type) || type,
    };
  };
  const found = search.value;
  return (
    <>
      <Form onSubmit={submit}>
        <Select name="type" label="Type" options={Object.keys(VALUE_TYPES)} />
        <Field name="value" label="Value" hint="Value, if known" />
        <button type="submit">New search</button>
        {found && (
          <div class="row">
            {Object.entries(COMPARISONS).map(([compare, label]) => (
              <button key={compare} type="submit" name="compare" value={compare}>
                {label}
              </button>
            ))}
          </div>
        )}
      </Form>
      <p class="quiet" role="status">
        {found
          ? `${counted(found.count, "place")} left.`
          : "Search, play a little, then say how the value changed."}
      </p>
      <List label="Matches">
        {found?.matches.map(({ address, region, offset, value }) => (
          <tr key={address ?? `${region} ${offset}`}>
            <th scope="row" class="mono">
              {address ?? `${region} ${offset}`}
            </th>
            <td class="mono">{value}</td>
            <td>
              {address && (
                <IconButton
                  icon={Eye}
                  label={`Watch ${address}`}
                  onClick={() => addWatch(machine, `${found.type}[${address}]`)}
                />
              )}
            </td>
          </tr>
        ))}
      </List>
    </>
  );
}
