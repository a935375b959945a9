/** The small controls that every view is made of. */
import type { Signal } from "@preact/signals";
import { Copy, FileUp, type LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes, ComponentChildren, ComponentProps } from "preact";
import { attempt, say } from "./toasts.tsx";

type ButtonProps = Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon" | "onClick"> & {
  icon?: LucideIcon;
  /** A failure is shown to the person. */
  onClick?: () => unknown;
  /** Ignores the second click of a double click, which would land on the next item's button once this item has gone. */
  once?: boolean;
};

export function Button({ icon: Icon, onClick, once, children, ...rest }: ButtonProps) {
  const click = ({ detail: clicks }: MouseEvent) => onClick && !(once && clicks > 1) && attempt(onClick);
  return (
    <button type="button" onClick={click} {...rest}>
      {Icon && <Icon size={18} aria-hidden />}
      {children}
    </button>
  );
}

export function IconButton({ label, shortcut, ...rest }: ButtonProps & { label: string; shortcut?: string }) {
  return (
    <Button class="icon" aria-label={label} title={shortcut ? `${label} (${shortcut})` : label} {...rest} />
  );
}

/** Opens the file picker. A file in a chosen folder is named by its path, so that two files called game.nes differ. */
export function chooseFiles(
  options: { multiple?: boolean; webkitdirectory?: boolean } = {},
): Promise<File[]> {
  const input = Object.assign(document.createElement("input"), { type: "file", ...options });
  return new Promise((resolve) => {
    input.onchange = () =>
      resolve([...(input.files ?? [])].map((file) => new File([file], file.webkitRelativePath || file.name)));
    input.oncancel = () => resolve([]);
    input.click();
  });
}

export function FileButton({ onFile, ...rest }: ButtonProps & { onFile(file: File): unknown }) {
  const choose = async () => {
    for (const file of await chooseFiles()) await onFile(file);
  };
  return <Button icon={FileUp} onClick={choose} {...rest} />;
}

export function Copyable({ text, label }: { text: string; label: string }) {
  const copy = () => navigator.clipboard.writeText(text).then(() => say("Copied."));
  return (
    <div class="copyable">
      <pre>{text}</pre>
      <IconButton icon={Copy} label={`Copy ${label}`} onClick={copy} />
    </div>
  );
}

/** A text field whose `label` is only read aloud. `hint` shows while it is empty. */
export function Field({ label, hint, ...rest }: ComponentProps<"input"> & { label: string; hint: string }) {
  return <input aria-label={label} placeholder={hint} autocomplete="off" {...rest} />;
}

type SelectProps = ComponentProps<"select"> & {
  label?: string;
  /** A plain string is both a value and its text. */
  options: (string | [value: string, text: string])[];
  choose?(value: string): unknown;
};

export function Select({ label, options, choose, ...rest }: SelectProps) {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  return (
    <select aria-label={label} onChange={(event) => choose?.(event.currentTarget.value)} {...rest}>
      {pairs.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Choice<Value extends string>(props: {
  label: string;
  state: Signal<Value>;
  options: Record<Value, string>;
}) {
  const choose = (value: string) => (props.state.value = value as Value);
  return (
    <label class="row">
      {props.label}
      <Select value={props.state.value} options={Object.entries<string>(props.options)} choose={choose} />
    </label>
  );
}

export function Check({ label, state }: { label: string; state: Signal<boolean> }) {
  return (
    <label class="row">
      <input
        type="checkbox"
        checked={state.value}
        onChange={(event) => (state.value = event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

/** A table of rows, which is hidden while it has none. */
export function List(props: {
  label?: string;
  caption?: string;
  class?: string;
  children: ComponentChildren;
}) {
  return (
    <table class={`list ${props.class ?? ""}`} aria-label={props.label}>
      {props.caption && <caption class="quiet">{props.caption}</caption>}
      <tbody>{props.children}</tbody>
    </table>
  );
}

export type Fields = Record<string, string | undefined>;

/** Gives `onSubmit` the fields that are filled in, with those of the button that was pressed. */
export function Form(props: {
  onSubmit(fields: Fields): unknown;
  clears?: boolean;
  class?: string;
  children: ComponentChildren;
}) {
  return (
    <form
      class={props.class ?? "row"}
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        const filled = [...new FormData(form, event.submitter)].filter(([, value]) => value !== "");
        void attempt(async () => {
          await props.onSubmit(Object.fromEntries(filled) as Fields);
          if (props.clears) form.reset();
        });
      }}
    >
      {props.children}
    </form>
  );
}
