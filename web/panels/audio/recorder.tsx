import { useSignal } from "@preact/signals";
import { base64 } from "@scure/base";
import { Download } from "lucide-preact";
import { useEffect, useMemo } from "preact/hooks";
import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { record } from "../../../worker/features/audio/record.ts";
import { platformById } from "../../../worker/platforms/index.ts";
import { callOn, download } from "../../tab/person.ts";
import { Button, Choice } from "../../ui/controls.tsx";
import { Picture } from "../../ui/picture.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useTask } from "../common/use-task.tsx";
import { describeLevel, describePitch, Figures } from "./figures.tsx";

const LENGTHS = { "60": "60 frames", "180": "180 frames", "600": "600 frames", "1800": "1,800 frames" };

type Recorded = ResultOf<typeof record> & { frame: number; base64: string };

function Recording({ take }: { take: Recorded }) {
  const wav = useMemo(
    () => new Blob([base64.decode(take.base64) as BlobPart], { type: "audio/wav" }),
    [take],
  );
  const url = useMemo(() => URL.createObjectURL(wav), [wav]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  const start = take.frame - take.framesRun;
  const figures = {
    Frames: `${start} to ${take.frame}, ${take.silent ? "all" : take.silentFrames} silent`,
    Level: `${describeLevel(take.rmsDb)}, peak ${describeLevel(take.peakDb)}`,
    Clipping: take.clippedSamples > 0 ? `${take.clippedSamples} samples` : "None",
    Pitch: describePitch(take.pitch),
    Notes: `${take.melody.map(({ note }) => note).join(" ") || "None"}${take.truncated ? " …" : ""}`,
  };
  return (
    <div class="recording">
      {take.images.map(({ bytes }, at) => (
        <Picture key={at} bytes={bytes} alt="The recording's waveform and spectrogram" />
      ))}
      <div class="row">
        {/* biome-ignore lint/a11y/useMediaCaption: a game's sound has no words, and its notes are listed below. */}
        <audio class="grow" controls src={url} aria-label="The recording" />
        <Button icon={Download} onClick={() => download(`sound-${start}-${take.frame}.wav`, wav)}>
          WAV
        </Button>
      </div>
      <Figures figures={figures} />
    </div>
  );
}

export function Recorder({ machine }: PanelProps) {
  const frames = useSignal<keyof typeof LENGTHS>("180");
  const button = useSignal("");
  const take = useSignal<Recorded | undefined>(undefined);
  const buttons = Object.keys(platformById(machine.run.platform).ports[0]?.buttons ?? {});
  const task = useTask("Record", async (signal) => {
    const args = { op: "record", frames: frames.value, buttons: button.value || [], base64: true };
    take.value = await callOn<Recorded>(machine, "audio", args, { signal });
  });
  return (
    <>
      <div class="row">
        <Choice label="Length" state={frames} options={LENGTHS} />
        <Choice
          label="Hold"
          state={button}
          options={{ "": "nothing", ...Object.fromEntries(buttons.map((name) => [name, name])) }}
        />
      </div>
      <p class="quiet">The game runs on by that many frames, at full speed.</p>
      {task}
      {take.value && <Recording take={take.value} />}
    </>
  );
}
