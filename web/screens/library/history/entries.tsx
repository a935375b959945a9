/** The parts that every list of the history and the bin is made of. */
import { useSignal } from "@preact/signals";
import { ArrowLeft } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { feed } from "../../../tab/tab.ts";
import { thisBuild } from "../../../tab/this-build.ts";
import { view } from "../../../tab/view.ts";
import { Button, IconButton } from "../../../ui/controls.tsx";

const FIRST_SHOWN = 8;
/** Libraries of format 1 did not record who made a run or a save. */
const UNKNOWN_MAKER = "unknown";

export const nameOf = (session: string) => (session === UNKNOWN_MAKER ? "Someone" : feed.nameOf(session));

/** Saves can be seconds apart, so "2 days ago" alone would not tell them apart. */
export function timeOf(at: number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
}

export const facts = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" · ");

/** The heading takes the focus, because the button that led here has disappeared with its view. */
export function ViewHeading({ title, children }: { title: string; children?: ComponentChildren }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);
  const back = thisBuild ? "Back to the game" : "Back to the library";
  return (
    <div class="row spread">
      <div class="row view-heading">
        <IconButton
          icon={ArrowLeft}
          label={back}
          onClick={() => (view.value = thisBuild ? "play" : "library")}
        />
        <h2 ref={heading} tabIndex={-1}>
          {title}
        </h2>
      </div>
      <div class="row">{children}</div>
    </div>
  );
}

export function Entry(props: {
  picture?: ComponentChildren;
  title: string;
  tag?: string | false;
  detail: string;
  children: ComponentChildren;
}) {
  return (
    <li>
      {props.picture}
      <div class="grow">
        <p>
          <strong>{props.title}</strong> {props.tag && <span class="tag">{props.tag}</span>}
        </p>
        <p class="quiet">{props.detail}</p>
      </div>
      <div class="row">{props.children}</div>
    </li>
  );
}

/** Shows the first few that are not `isMinor`, and the rest on request. */
export function Entries<Item>(props: {
  label: string;
  empty: string;
  items: Item[];
  isMinor?(item: Item): boolean;
  children(item: Item): ComponentChildren;
}) {
  const { label, empty, items, isMinor, children } = props;
  const showsAll = useSignal(false);
  const shown = showsAll.value ? items : items.filter((item) => !isMinor?.(item)).slice(0, FIRST_SHOWN);
  return (
    <section class="history-list">
      <h3>{label}</h3>
      {items.length === 0 ? (
        <p class="quiet">{empty}</p>
      ) : (
        <ul class="entries" aria-label={label}>
          {shown.map(children)}
        </ul>
      )}
      {shown.length < items.length && (
        <Button class="link" onClick={() => (showsAll.value = true)}>
          Show all {items.length} {label.toLowerCase()}
        </Button>
      )}
    </section>
  );
}
