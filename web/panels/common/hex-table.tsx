export const COLUMNS = 16;

export type HexCursor = { chosen: number; choose(offset: number): void };

interface Props extends HexCursor {
  label: string;
  note?: string;
  cells: { offset: number; byte: string; look: string }[];
  /** Labels the row that starts at an offset. */
  heading(offset: number): string;
}

export const pairsOf = (hex: string): string[] => hex.match(/../g) ?? [];

export function HexTable({ label, note, cells, heading, chosen, choose }: Props) {
  const rowStarts = cells.filter((_, at) => at % COLUMNS === 0);
  return (
    <table class="hex" aria-label={label}>
      {note && <caption class="quiet">{note}</caption>}
      <tbody>
        {rowStarts.map((first, row) => (
          <tr key={first.offset}>
            <th scope="row">{heading(first.offset)}</th>
            {cells.slice(row * COLUMNS, (row + 1) * COLUMNS).map(({ offset, byte, look }) => (
              <td key={offset} class={look}>
                <button
                  type="button"
                  tabIndex={-1}
                  aria-current={offset === chosen}
                  onClick={() => choose(offset)}
                >
                  {byte}
                </button>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
