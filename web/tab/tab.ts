import { computed, signal } from "@preact/signals";
import { messageOf } from "../../worker/base/errors.ts";
import { Feed } from "../link/feed/feed.ts";
import { Owner } from "./owner.ts";
import { Ownership } from "./ownership.ts";

export type TabState =
  | { kind: "starting" }
  | { kind: "owner"; owner: Owner }
  | { kind: "watching"; takeOver(): void }
  | { kind: "failed"; reason: string };

export const feed = new Feed();
export const tab = signal<TabState>({ kind: "starting" });

export const owner = computed(() => (tab.value.kind === "owner" ? tab.value.owner : undefined));

export function startTab(): void {
  if (!isSecureContext) {
    tab.value = {
      kind: "failed",
      reason:
        "Browsers keep a library only for a page on https or on 127.0.0.1. Open romtab from one of those.",
    };
    return;
  }
  const ownership: Ownership = new Ownership({
    async acquired() {
      try {
        const owner = await Owner.start(feed);
        tab.value = { kind: "owner", owner };
        return () => owner.stop();
      } catch (error) {
        tab.value = { kind: "failed", reason: `The library could not be opened: ${messageOf(error)}` };
        return async () => {};
      }
    },
    watching() {
      const takeOver = () => {
        tab.value = { kind: "starting" };
        void ownership.takeOver();
      };
      tab.value = { kind: "watching", takeOver };
    },
  });
}
