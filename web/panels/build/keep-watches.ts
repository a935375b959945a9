/** Resumes the stored watches of files, because they survive neither a restart of the relay nor a reload. */
import { effect } from "@preact/signals";
import { type Project, projects } from "../../../worker/workspace/projects.ts";
import { owner } from "../../tab/tab.ts";
import { attempt } from "../../ui/toasts.tsx";

type WatchResumer = { resume(project: Project): Promise<void> };

function resumeAll(keeper: Project["keeper"], load: () => Promise<WatchResumer>): void {
  void attempt(async () => {
    for (const project of await projects.values())
      if (project.watching && project.keeper === keeper) await (await load()).resume(project);
  });
}

export function keepWatches(): void {
  effect(() => {
    if (owner.value) resumeAll("page", () => import("./picked-files.ts"));
  });
  effect(() => {
    if (owner.value?.link.value?.state.value === "connected")
      resumeAll("relay", () => import("./relay-builds.ts"));
  });
}
