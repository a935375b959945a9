/** `changed` and `prev`, which compare with the evaluation before. */
import { equalBytes } from "../bytes.ts";
import { CallError } from "../errors.ts";
import { sizeIn } from "./c-operators.ts";
import { type Machine, type Operand, readerOf, valueOfPlace } from "./operand.ts";
import { plainType } from "./type-names.ts";
import { isScalar, readBytes } from "./typed-value.ts";

interface History<Value> {
  sample(): void;
  before(): Value;
  now(): Value;
}

/** A failure waits until the value is asked for, so that `p && changed(p->x)` is safe while `p` is null. */
function historyOf<Value>(read: () => Value): History<Value> {
  let [before, now]: (Value | undefined)[] = [];
  let failure: CallError | undefined;
  const unlessFailed = (value: Value | undefined) => {
    if (failure) throw failure;
    return value as Value;
  };
  return {
    sample() {
      try {
        const value = read();
        before = now ?? value;
        now = value;
        failure = undefined;
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        [now, failure] = [undefined, error];
      }
    },
    before: () => unlessFailed(before),
    now: () => unlessFailed(now),
  };
}

/** `sample` must run before each evaluation. */
export function lookBack(
  name: "changed" | "prev",
  text: string,
  operand: Operand,
  machine: Machine,
): { result: Operand; sample(): void } {
  if (operand.kind === "computed" || isScalar(plainType(operand.type))) {
    const { sample, before, now } = historyOf(readerOf(operand, machine));
    if (name === "prev")
      return { sample, result: { kind: "computed", text, type: operand.type, read: before } };
    return { sample, result: { kind: "computed", text, read: () => Number(!Object.is(before(), now())) } };
  }
  const size = sizeIn(operand.text, operand.type);
  const { sample, before, now } = historyOf(() =>
    readBytes(valueOfPlace(operand, machine), size, machine.memory()).slice(),
  );
  if (name === "changed")
    return { sample, result: { kind: "computed", text, read: () => Number(!equalBytes(before(), now())) } };
  const base = () => ({ kind: "bytes", bytes: before(), where: "the past" }) as const;
  return { sample, result: { kind: "place", text, type: operand.type, base, offset: () => 0 } };
}
