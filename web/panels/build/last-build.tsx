import type { Diagnostic, FreeSpace } from "../../../worker/base/protocol/build.ts";
import type { Project } from "../../../worker/workspace/projects.ts";
import { List } from "../../ui/controls.tsx";
import { ago, counted } from "../../ui/format.ts";

const MAX_DIAGNOSTICS = 100;
/** The meter shows a warning once this share of a bank is used. */
const NEARLY_FULL = 0.9;

function DiagnosticRow({ severity, file, line, column, message }: Diagnostic) {
  return (
    <li class={`diagnostic is-${severity}`}>
      <span class="mono quiet">
        {[file, line, column].filter((part) => part !== undefined).join(":")} {severity}
      </span>
      <p>{message}</p>
    </li>
  );
}

function FreeSpaceRow({ name, kind, size, free }: FreeSpace) {
  const label = name.toLowerCase().includes(kind) ? name : `${name} (${kind.toUpperCase()})`;
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>
        <meter
          aria-label={`${label} used`}
          value={size - free}
          max={size}
          high={size * NEARLY_FULL}
          optimum={0}
        />
      </td>
      <td class="mono quiet">
        {free.toLocaleString("en")} of {size.toLocaleString("en")}
      </td>
    </tr>
  );
}

export function LastBuild({ build }: { build: NonNullable<Project["lastBuild"]> }) {
  const { ok, at, builtWith, compileMs, diagnostics, log, room, notes } = build;
  const errors = diagnostics.filter(({ severity }) => severity === "error").length;
  const counts = Object.entries({ error: errors, warning: diagnostics.length - errors })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun));
  return (
    <>
      <p role="status">
        <strong class={ok ? "good" : "error"}>{ok ? "Built" : "The build failed"}</strong>{" "}
        <span class="quiet">
          {[...counts, `${builtWith}, ${(compileMs / 1000).toFixed(2)} s`, ago(at)].join(" · ")}
        </span>
      </p>
      {diagnostics.length > 0 && (
        <ul class="stack" aria-label="Diagnostics">
          {diagnostics.slice(0, MAX_DIAGNOSTICS).map((diagnostic, index) => (
            <DiagnosticRow key={index} {...diagnostic} />
          ))}
        </ul>
      )}
      {diagnostics.length > MAX_DIAGNOSTICS && (
        <p class="quiet">And {diagnostics.length - MAX_DIAGNOSTICS} more.</p>
      )}
      {log && <pre class="output">{log}</pre>}
      {notes.length > 0 && <p class="quiet">{notes.join(" ")}</p>}
      {room.length > 0 && (
        <>
          <h2>Bytes left</h2>
          <List class="free-space" label="Bytes left">
            {room.map((area) => (
              <FreeSpaceRow key={`${area.kind} ${area.name}`} {...area} />
            ))}
          </List>
        </>
      )}
    </>
  );
}
