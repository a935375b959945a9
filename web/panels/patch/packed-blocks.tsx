import type { RomPlace } from "../../../worker/features/patching/places.ts";
import { List } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { Report } from "../common/report.tsx";
import { RomLink } from "../common/rom-link.tsx";
import { callRomPatch } from "./calls.ts";
import { bare } from "./spelling.ts";

interface Blocks {
  count: number;
  matches: (RomPlace & { packed: string; packedLength: number; unpackedLength: number; pointers: number })[];
}

const MOST_BLOCKS = 1000;

/** Lists the blocks that the console's own routines unpack. Each opens as tiles. */
export function PackedBlocks({ machine }: PanelProps) {
  const read = () => callRomPatch<Blocks>(machine, { op: "find", packed: true, limit: MOST_BLOCKS });
  return (
    <Report machine={machine} title="Packed blocks" read={read}>
      {({ count, matches }) => (
        <>
          <p>
            Found {counted(count, "block")}
            {count > matches.length && `; these are the first ${matches.length}`}.
          </p>
          <div class="rom-scroll">
            <List label="Packed blocks" class="rom-rows">
              {matches.map(({ offset, symbol, packed, packedLength, unpackedLength, pointers }) => (
                <tr key={offset}>
                  <th scope="row">
                    <RomLink
                      machine={machine}
                      to={{ offset: Number(offset), length: packedLength, tiles: { isPacked: true } }}
                    >
                      {bare(offset)}
                    </RomLink>{" "}
                    {symbol}
                  </th>
                  <td>
                    {packed.toUpperCase()}, {counted(unpackedLength, "byte")} in{" "}
                    {packedLength.toLocaleString("en")}
                  </td>
                  <td class="quiet">{counted(pointers, "pointer")}</td>
                </tr>
              ))}
            </List>
          </div>
        </>
      )}
    </Report>
  );
}
