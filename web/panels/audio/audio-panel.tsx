import type { ResultOf } from "../../../worker/base/calls/declare.ts";
import type { ChannelReport, inspect } from "../../../worker/features/audio/inspect.ts";
import { FLOOR_DB } from "../../../worker/features/audio/loudness.ts";
import { callOn } from "../../tab/person.ts";
import { LoadError } from "../../ui/lazy.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { describeLevel, describePitch, Figures } from "./figures.tsx";
import { Recorder } from "./recorder.tsx";

const FULL_VOLUME = 15;
const METER_FLOOR_DB = -60;

type Inspected = ResultOf<typeof inspect>;

function Channels({ chip, channels }: { chip: string; channels: ChannelReport[] }) {
  return (
    <table class="channels" aria-label={`Channels of the ${chip}`}>
      <thead>
        <tr>
          <th scope="col">Channel</th>
          <th scope="col">Note</th>
          <th scope="col">Volume</th>
        </tr>
      </thead>
      {channels.map(({ channel, playing, volume, note, hz, muted, settings = {} }) => (
        <tbody key={channel}>
          <tr>
            <th scope="row">{channel}</th>
            <td>{note ? `${note}, ${hz} Hz` : playing ? "On" : "Off"}</td>
            <td>
              <meter aria-label={`Volume of ${channel}`} max={FULL_VOLUME} value={volume} /> {volume}
            </td>
          </tr>
          <tr>
            <td class="quiet" colSpan={3}>
              {muted ??
                Object.entries(settings)
                  .map((setting) => setting.join(" "))
                  .join(", ")}
            </td>
          </tr>
        </tbody>
      ))}
    </table>
  );
}

function Levels({ heard }: { heard: Inspected }) {
  const level = (side: string, { rmsDb }: Inspected["left"]) => (
    <>
      <meter aria-label={`${side} level`} min={METER_FLOOR_DB} max={0} value={rmsDb} />{" "}
      {rmsDb > FLOOR_DB ? describeLevel(rmsDb) : "Silent"}
    </>
  );
  const sides = { Left: level("Left", heard.left), Right: level("Right", heard.right) };
  return <Figures figures={{ ...sides, Pitch: describePitch(heard.pitch) }} />;
}

export function Panel({ machine }: PanelProps) {
  const { value, error } = useLive(machine, () => callOn<Inspected>(machine, "audio", { op: "inspect" }), []);
  return (
    <>
      <h2>Now</h2>
      <LoadError error={error} />
      {value && <Levels heard={value} />}
      {value?.chip && value.channels && <Channels chip={value.chip} channels={value.channels} />}
      <h2>Record</h2>
      <Recorder machine={machine} />
    </>
  );
}
