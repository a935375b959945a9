import { unknownName } from "../../base/errors.ts";

export function checkOptionValue(option: string, value: string, choices: string[]): void {
  if (!choices.includes(value)) throw unknownName(`value of ${option}`, value, choices);
}
