import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { seek } from "../../actions/seek.ts";
import { withNotes } from "../../actions/wording.ts";
import { callOn, LONG_BUDGET } from "../../tab/person.ts";
import { Button, Field, type Fields, Form, IconButton, List } from "../../ui/controls.tsx";
import { inDollars } from "../../ui/format.ts";
import type { PanelProps } from "../common/panel-props.ts";
import { useTask } from "../common/use-task.tsx";
import { type Found, FoundVariables } from "./found-variables.tsx";
import { isInPlay, type Sighting, setSightings, sightingsOf } from "./sightings.ts";

/** The last answer stays while the person looks at a writer in the Code panel. */
const latest = signal<{ run: string; found: Found } | undefined>(undefined);

function Verdict({
  machine,
  found: { matches, notes, stopped, tellingFrame },
}: PanelProps & { found: Found }) {
  if (stopped)
    return <>It stopped before it had weighed the places. Frames that are close together are quicker.</>;
  if (matches.length === 0)
    return <>No place in RAM held those numbers. For a bar, or a number that rolls, use Search RAM below.</>;
  if (tellingFrame !== undefined)
    return (
      <>
        More than one place fits. To settle it,{" "}
        <Button class="link" onClick={() => seek(machine, { frame: tellingFrame })}>
          go to frame {tellingFrame.toLocaleString("en")}
        </Button>{" "}
        and note what the screen shows.
      </>
    );
  if (!notes) return <>The likeliest place is first.</>;
  return <>{inDollars(withNotes("", notes))} Play until the number changes again, and note that too.</>;
}

/** Finds a variable from the numbers that the screen showed at some frames. */
export function VariableFinder({ machine }: PanelProps) {
  const sightings = sightingsOf(machine);
  const overview = () => machine.use((service) => service.overview());
  const note = async ({ shown = "" }: Fields) => {
    if (!/^-?\d+$/.test(shown.replace(/[\s,]/g, "")))
      throw new Error("Type the whole number that the screen shows.");
    const { branch, frame } = (await overview()).position;
    const others = sightingsOf(machine).filter((other) => other.frame !== frame);
    setSightings(machine, [...others, { branch, frame, value: Number(shown.replace(/[\s,]/g, "")) }]);
  };
  const task = useTask("Find the variable", async (signal) => {
    const play = await overview();
    const stale = sightings.find((sighting) => !isInPlay(sighting, play));
    if (stale)
      throw new Error(
        `You have rewound and played on since you noted frame ${stale.frame}. Remove that note.`,
      );
    const values = sightings.map(({ frame, value }) => ({ frame, value }));
    latest.value = undefined;
    const found = await callOn<Found>(
      machine,
      "memory",
      { op: "find", values, timeBudget: LONG_BUDGET },
      { signal },
    );
    latest.value = { run: machine.run.id, found };
  });
  const forget = (gone: Sighting) => {
    const kept = sightings.filter((other) => other !== gone);
    setSightings(machine, kept);
    latest.value = undefined;
  };
  const canFind = new Set(sightings.map(({ value }) => value)).size > 1;
  const found = latest.value?.run === machine.run.id ? latest.value.found : undefined;
  return (
    <>
      <Form clears onSubmit={note}>
        <Field
          name="shown"
          required
          inputMode="numeric"
          label="The screen shows"
          hint="The number on the screen now"
        />
        <button type="submit">Note it</button>
      </Form>
      <List label="What the screen showed">
        {sightings.map((sighting) => (
          <tr key={sighting.frame}>
            <th scope="row">
              {sighting.value} at{" "}
              <Button
                class="link"
                onClick={() => seek(machine, { frame: sighting.frame, branch: sighting.branch })}
              >
                frame {sighting.frame.toLocaleString("en")}
              </Button>
            </th>
            <td>
              <IconButton
                icon={X}
                label={`Remove the note of frame ${sighting.frame}`}
                onClick={() => forget(sighting)}
              />
            </td>
          </tr>
        ))}
      </List>
      {canFind && task}
      <p class="quiet" role="status">
        {found ? (
          <Verdict machine={machine} found={found} />
        ) : (
          !canFind && "Note a number, such as your lives. Play or rewind until it differs, and note it again."
        )}
      </p>
      {found && <FoundVariables machine={machine} matches={found.matches} />}
    </>
  );
}
