import { useSignal } from "@preact/signals";
import { jumpFor } from "../../actions/seek.ts";
import type { CallEntry, FeedEntry } from "../../link/feed/entry.ts";
import { Button, Select } from "../../ui/controls.tsx";
import { Picture } from "../../ui/picture.tsx";

const PAGE = 25;

function duration(ms: number): string {
  return ms < 1000 ? `${Math.max(1, Math.round(ms))} ms` : `${(ms / 1000).toFixed(1)} s`;
}

function CallLine({ entry: { title, args, ended } }: { entry: CallEntry }) {
  return (
    <>
      <div class="feed-text">
        <p>
          <strong>{title}</strong> <span class="quiet">{args}</span>
        </p>
        <p class={ended?.ok === false ? "error" : ""} title={ended?.detail}>
          {ended ? ended.summary : "Running…"}
        </p>
      </div>
      {ended?.image && (
        <Picture bytes={ended.image.bytes} type={ended.image.mimeType} alt={`The picture from ${title}`} />
      )}
    </>
  );
}

function Line({ entry }: { entry: FeedEntry }) {
  const ended = entry.kind === "call" ? entry.ended : undefined;
  const place = ended?.frame !== undefined && `${ended.machine ?? ""} frame ${ended.frame}`;
  const jump = jumpFor(entry.id);
  return (
    <li>
      <p class="feed-meta quiet">
        <span>{entry.kind === "call" ? entry.who : `${entry.who} ${entry.kind}`}</span>
        {place &&
          (jump ? (
            <Button class="link" onClick={jump}>
              {place}
            </Button>
          ) : (
            <span>{place}</span>
          ))}
        {ended && <span>{duration(ended.ms)}</span>}
        <time>{new Date(entry.at).toTimeString().slice(0, 8)}</time>
      </p>
      {entry.kind === "call" && <CallLine entry={entry} />}
    </li>
  );
}

export function FeedPanel({ entries }: { entries: { value: FeedEntry[] } }) {
  const session = useSignal("");
  const shown = useSignal(PAGE);
  const sessions = new Map(entries.value.map((entry) => [entry.session, entry.who]));
  const matching = entries.value
    .filter((entry) => session.value === "" || entry.session === session.value)
    .toReversed();
  if (sessions.size === 0) return <p class="quiet">An agent's calls appear here as it makes them.</p>;
  return (
    <>
      <label class="row">
        Session
        <Select
          value={session.value}
          options={[["", "All"], ...sessions]}
          choose={(id) => (session.value = id)}
        />
      </label>
      <ol class="feed" aria-label="Calls">
        {matching.slice(0, shown.value).map((entry) => (
          <Line key={entry.id} entry={entry} />
        ))}
      </ol>
      {matching.length > shown.value && <Button onClick={() => (shown.value += PAGE)}>Earlier calls</Button>}
    </>
  );
}
