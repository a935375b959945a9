/** Saves and places that came with a backup or a folder, and were kept without replacing the ones here. */
import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { Button, IconButton } from "../../../ui/controls.tsx";

export interface Alternative {
  text: string;
  action: string;
  run(): Promise<void>;
}

interface Offered {
  heading: string;
  items: Alternative[];
  all?: Omit<Alternative, "text">;
}

export const alternatives = signal<Offered | undefined>(undefined);

export function Alternatives() {
  const offered = alternatives.value;
  if (!offered?.items.length) return null;
  const { heading, items, all } = offered;
  const close = () => (alternatives.value = undefined);
  const take = async (item: Alternative) => {
    await item.run();
    alternatives.value = { ...offered, items: items.filter((other) => other !== item) };
  };
  return (
    <section class="alternatives" aria-label={heading}>
      <div class="row">
        <h3 class="grow">{heading}</h3>
        <IconButton icon={X} label="Keep what is here" onClick={close} />
      </div>
      <ul class="entries">
        {items.map((item) => (
          <li key={item}>
            <p class="grow">{item.text}</p>
            <Button onClick={() => take(item)}>{item.action}</Button>
          </li>
        ))}
      </ul>
      {all && items.length > 1 && <Button onClick={() => all.run().then(close)}>{all.action}</Button>}
    </section>
  );
}
