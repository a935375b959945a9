/** Names a regression file that the page saves. `romtab test` finds it in a folder by this ending. */
export function captureName(title: string, mark: string | undefined): string {
  const stem = mark ? `${title} ${mark}` : title;
  return `${stem.replace(/[\\/:*?"<>|]/g, "_")}.playtest.zip`;
}
