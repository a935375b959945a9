import { showDialog } from "../shell/dialog.tsx";
import { owner } from "../tab/tab.ts";

export async function showShare(): Promise<void> {
  const { Share } = await import("./share-dialog.tsx");
  if (owner.value) showDialog("Share", <Share sharing={owner.value.sharing} />);
}
