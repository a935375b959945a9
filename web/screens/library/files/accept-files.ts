/** Files that arrive by being dropped on the page, or from the system through the manifest's file handlers. */
import { effect, signal } from "@preact/signals";
import { tab } from "../../../tab/tab.ts";
import { attempt } from "../../../ui/toasts.tsx";

declare const launchQueue: {
  setConsumer(consumer: (launch: { files: FileSystemFileHandle[] }) => void): void;
};

export const isDragging = signal(false);

/** The code for this is fetched with the first file. */
export async function openFiles(files: File[]): Promise<void> {
  await (await import("./open-files.ts")).openFiles(files);
}

async function filesIn(entry: FileSystemEntry): Promise<File[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [new File([file], entry.fullPath.slice(1))];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // The browser gives a folder's entries a hundred at a time.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (entries.length === 0) return files;
    for (const child of entries.filter(({ name }) => !name.startsWith(".")))
      files.push(...(await filesIn(child)));
  }
}

async function droppedFiles({ items }: DataTransfer): Promise<File[]> {
  const found = [...items]
    .filter(({ kind }) => kind === "file")
    .map((item) => {
      const entry = item.webkitGetAsEntry();
      return entry?.isDirectory ? filesIn(entry) : [item.getAsFile() as File];
    });
  return (await Promise.all(found)).flat();
}

export function acceptFiles(): void {
  addEventListener("dragover", (event) => {
    isDragging.value = event.dataTransfer?.types.includes("Files") ?? false;
    if (isDragging.value) event.preventDefault();
  });
  addEventListener("dragleave", ({ relatedTarget }) => {
    if (!relatedTarget) isDragging.value = false;
  });
  addEventListener("drop", (event) => {
    const { dataTransfer } = event;
    isDragging.value = false;
    if (!dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    void attempt(async () => openFiles(await droppedFiles(dataTransfer)));
  });
  // The browser holds launched files until there is a consumer, and only the owner tab can open them.
  effect(() => {
    if (tab.value.kind !== "owner" || !("launchQueue" in window)) return;
    launchQueue.setConsumer(({ files }) =>
      attempt(async () => openFiles(await Promise.all(files.map((handle) => handle.getFile())))),
    );
  });
}
