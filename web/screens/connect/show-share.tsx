import { owner } from "../../tab/tab.ts";
import { showDialog } from "../../ui/dialog.tsx";

export async function showShare(): Promise<void> {
  const { Share } = await import("./share-dialog.tsx");
  if (owner.value) showDialog("Share", <Share sharing={owner.value.sharing} />);
}
