import type { RomOverview } from "../../../worker/features/patching/overview.ts";
import { Copyable, List } from "../../ui/controls.tsx";
import { counted } from "../../ui/format.ts";

const inWords = (name: string) => name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

export function Facts({ rom: { size, header, parts = [], checksums, base } }: { rom: RomOverview }) {
  const rows = [
    ["size", counted(size, "byte")],
    ...Object.entries(header).map(([name, value]) => [
      inWords(name),
      typeof value === "boolean" ? (value ? "yes" : "no") : value,
    ]),
    ...parts.map(({ name, offset }) => [`${name} at`, offset]),
    ...checksums.map(({ name, stored, right, isRight }) => [
      name,
      `${stored}, ${isRight ? "right" : `saved as ${right}`}`,
    ]),
  ];
  return (
    <>
      <List label="Header">
        {rows.map(([name, value]) => (
          <tr key={name}>
            <th scope="row" class="quiet">
              {name}
            </th>
            <td>{value}</td>
          </tr>
        ))}
      </List>
      <p>The original, for a patch's readme:</p>
      <Copyable
        label="the hashes"
        text={`Size: ${base.size}\nCRC-32: ${base.crc32}\nMD5: ${base.md5}\nSHA-1: ${base.sha1}`}
      />
    </>
  );
}
