import { expect, test } from "vitest";
import { platformsOf } from "../support/tier.ts";
import { useWorkspace } from "../support/workspace.ts";
import { programOf } from "./chains.ts";
import { bytesAt, CONSOLES, numbersIn, romOf, started } from "./roms.ts";

const tab = useWorkspace();

test.each(platformsOf(Object.keys(CONSOLES), "nes"))(
  "%s: each table is found, and a change to the byte that is named reaches the place",
  async (id) => {
    const { source, data, chains } = programOf(id);
    const { rom, offsetOf } = await romOf(id, source, data);
    const call = await started(tab, id, rom);
    const changed = rom.slice();
    const found = [];
    for (const { label, place, how, at, length, by, starts, index, change = 0x08 } of chains) {
      const { origins, others } = await call("watch", { op: "origin", ...place });
      const origin = origins[0] ?? { via: [] };
      const offset = Number(origin.romOffset);
      expect
        .soft(
          { how: origin.how, at: offset - offsetOf(label), length: origin.length, by: origin.via.at(-1)?.by },
          label,
        )
        .toEqual({ how, at, length, by });
      expect.soft(others?.filter(({ from }) => from === "unknown") ?? [], label).toEqual([]);
      if (starts) expect.soft(Number(origin.streamStart ?? origin.romOffset), label).toBe(offsetOf(label));
      const indexes = origins.filter((one) => one.how === "index").map((one) => Number(one.romOffset));
      if (index) expect.soft(indexes, label).toContain(offsetOf(index));
      changed[offset] ^= change;
      found.push({ label, place, origin, before: await bytesAt(call, place) });
    }

    const other = await started(tab, id, changed, "other");
    for (const { label, place, origin, before } of found) {
      const after = await bytesAt(other, place);
      const [byte] = numbersIn(origin.bytes ?? "0");
      expect.soft(after, label).not.toEqual(before);
      if (origin.unchanged) expect.soft(after[byte], label).toBe(changed[Number(origin.romOffset)]);
    }
  },
  120_000,
);
