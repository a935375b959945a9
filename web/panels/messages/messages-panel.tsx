import { useSignal } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Message } from "../../../worker/features/messages/message-list.ts";
import { Button, Field } from "../../ui/controls.tsx";
import type { PanelProps } from "../common/panel-props.ts";
import { useLive } from "../common/use-live.ts";
import { MessageReader } from "./message-reader.ts";
import "./messages.css";

/** The list follows new messages while it is scrolled to within this many pixels of its end. */
const NEAR_END = 24;

const sourceOf = ({ breakpoint, level, channel }: Message) =>
  breakpoint === undefined ? (level ?? channel) : `breakpoint ${breakpoint}`;

export function Panel({ machine }: PanelProps) {
  const [filter, isPatient] = [useSignal(""), useSignal(false)];
  const reader = useMemo(
    () => new MessageReader(machine, filter.value, isPatient.value),
    [machine, filter.value, isPatient.value],
  );
  const { value, error } = useLive(machine, () => reader.read(), [reader]);
  const { messages = [], from = 0 } = value ?? {};
  const { frame } = machine.status.value;
  const [list, follows] = [useRef<HTMLOListElement>(null), useRef(true)];
  useLayoutEffect(() => {
    if (follows.current) list.current?.scrollTo(0, list.current.scrollHeight);
  }, [messages.at(-1)?.frame, messages.length]);
  return (
    <div class="stack messages">
      <Field
        label="Filter the messages"
        hint="Only messages with this text"
        maxLength={200}
        onInput={(event) => (filter.value = event.currentTarget.value)}
      />
      {error && (
        <p class="error" role="alert">
          {error}
        </p>
      )}
      {from > 0 && (
        <p class="row quiet">
          These are from frame {from} on.
          {!isPatient.value && messages.length < 200 && (
            <Button class="link" onClick={() => (isPatient.value = true)}>
              Replay the earlier frames
            </Button>
          )}
        </p>
      )}
      {value && messages.length === 0 && (
        <p class="quiet">
          {filter.value
            ? "No message has that text."
            : "Nothing has been printed. A starter prints with debug_print, and so does a breakpoint that has a log."}
        </p>
      )}
      <ol
        ref={list}
        aria-label="Messages"
        onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
          (follows.current = scrollHeight - scrollTop - clientHeight < NEAR_END)
        }
      >
        {messages.map((message, nth) => (
          <li key={`${message.frame} ${nth - messages.findIndex((other) => other.frame === message.frame)}`}>
            <Button
              class={message.frame > frame ? "future" : ""}
              aria-current={message.frame === frame}
              data-level={message.level}
              title="Go to the instruction that printed this"
              onClick={() => reader.goTo(message, messages)}
            >
              <span class="frame">{message.frame}</span>
              <span class={message.unfinished ? "text unfinished" : "text"}>{message.text}</span>
              <span class="quiet">{sourceOf(message)}</span>
            </Button>
          </li>
        ))}
      </ol>
    </div>
  );
}
