import { useSignal } from "@preact/signals";
import { Eye, EyeOff, Hammer } from "lucide-preact";
import { PERSON_SESSION } from "../../../worker/base/protocol/wire.ts";
import type { Project, Reload } from "../../../worker/workspace/projects.ts";
import { owner } from "../../tab/tab.ts";
import { Button, Copyable } from "../../ui/controls.tsx";
import { LoadError } from "../../ui/lazy.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { LastBuild } from "./last-build.tsx";
import { resume, unwatchPicked } from "./picked-files.ts";
import { buildAndShow, ProjectForm } from "./project-form.tsx";
import { buildOnRelay } from "./relay-builds.ts";
import { isOn, useProject } from "./use-project.ts";
import { canWatchFiles, WatchFileButton } from "./watch-file-button.tsx";

function PickedButtons({ project }: { project: Project }) {
  if (!project.watching) return null;
  return (
    <div class="row">
      {project.stalled !== undefined && (
        <Button class="primary" icon={Eye} onClick={() => resume(project, { mayAsk: true })}>
          Watch again
        </Button>
      )}
      <Button icon={EyeOff} onClick={() => unwatchPicked(project)}>
        Stop watching
      </Button>
    </div>
  );
}

function RelayButtons({ project, isConnected }: { project: Project; isConnected: boolean }) {
  const { path, platform, target, output, machine, kind, watching } = project;
  const isBusy = useSignal(false);
  const disabled = isBusy.value || !isConnected;
  const call = (op: string) => {
    isBusy.value = true;
    return buildAndShow({ op, path, platform, target, output, machine }).finally(
      () => (isBusy.value = false),
    );
  };
  return (
    <div class="row">
      <Button class="primary" icon={Hammer} disabled={disabled} onClick={() => call("reload")}>
        {kind === "rom" ? "Reload" : "Build"}
      </Button>
      {watching ? (
        <Button
          icon={EyeOff}
          disabled={disabled}
          onClick={() => buildOnRelay({ op: "unwatch", path, machine })}
        >
          Stop watching
        </Button>
      ) : (
        <Button icon={Eye} disabled={disabled} onClick={() => call("watch")}>
          Watch
        </Button>
      )}
    </div>
  );
}

function Reloads({ reloads }: { reloads: Reload[] }) {
  return (
    <>
      <h2>Reloads</h2>
      <ul class="reloads" aria-label="Reloads">
        {reloads.map(({ at, frame, sha1, error, caveats }) => (
          <li key={at}>
            <time class="mono quiet">{new Date(at).toLocaleTimeString("en-GB")}</time>
            <p class={error || caveats ? "error" : undefined}>
              {error ?? `Revision ${sha1?.slice(0, 8)} at frame ${frame?.toLocaleString("en")}`}
              {caveats && `. ${caveats.join(" ")}`}
            </p>
          </li>
        ))}
      </ul>
    </>
  );
}

function ProjectView({ project, isConnected }: { project: Project; isConnected: boolean }) {
  const { path, keeper, watching, lastBuild, reloads } = project;
  const stalled = keeper === "relay" && !isConnected ? "The relay is not connected." : project.stalled;
  const state = !watching ? "Not watching" : stalled === undefined ? "Watching" : `Waiting. ${stalled}`;
  return (
    <>
      <p class="mono">{path}</p>
      <p class="watch-state">
        <span class={watching && stalled === undefined ? "dot on" : "dot"} /> {state}
      </p>
      {keeper === "page" ? (
        <PickedButtons project={project} />
      ) : (
        <RelayButtons project={project} isConnected={isConnected} />
      )}
      {lastBuild && <LastBuild build={lastBuild} />}
      {reloads.length > 0 && <Reloads reloads={reloads} />}
    </>
  );
}

export function Panel({ machine }: PanelProps) {
  const { value: project, error } = useProject(machine);
  const link = owner.value?.link.value;
  const isConnected = link?.state.value === "connected";
  // A build may replace the game on the person's own machine, but not on an agent's.
  const ownMachine = machine.record.owner === PERSON_SESSION ? machine.name : undefined;
  return (
    <>
      <LoadError error={error} />
      {project ? (
        <ProjectView project={project} isConnected={isConnected} />
      ) : (
        <p class="quiet">Save a change, and the game is replayed to the frame that you are looking at.</p>
      )}
      <h2>{project && isOn(project, machine) ? "Another project" : "A project"}</h2>
      {isConnected && link.builds.value ? (
        <ProjectForm machine={ownMachine} />
      ) : (
        <>
          <p class="quiet">
            To run compilers from here, start the relay like this in romtab's folder, and open its page.
          </p>
          <Copyable text="npm start -- --build" label="the command" />
        </>
      )}
      <h2>A ROM that you build yourself</h2>
      <p class="quiet">
        {canWatchFiles
          ? "This needs no relay. Choose its symbol files with it."
          : "This browser cannot watch a file. Chrome and Edge can, and so can the relay."}
      </p>
      <div class="row">
        <WatchFileButton machine={ownMachine} />
      </div>
    </>
  );
}
