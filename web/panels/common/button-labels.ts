/** Spells a button as the console does: "a" is A, "ii" is II and "leftDifficultyA" is Left difficulty A. */
export function buttonLabel(name: string): string {
  // MAME's names are labels already.
  if (/^[A-Z]| /.test(name)) return name;
  const words = name.split(/(?=[A-Z])|(?<=\D)(?=\d)/);
  const cased = words
    .map((word) => (/^(.|[iv]+)$/.test(word) ? word.toUpperCase() : word.toLowerCase()))
    .join(" ");
  return cased.charAt(0).toUpperCase() + cased.slice(1);
}

export function keyLabel(code: string): string {
  return code.replace(/^(Key|Digit|Arrow)/, "").replace(/(?<=[a-z])(?=[A-Z\d])/g, " ");
}

/** Spells out a gamepad control such as "b3", "a1-", "h9up" or "xb7". */
export function padLabel(control: string): string {
  return control
    .replace(/^x/, "Extra ")
    .replace(/\bb/, "Button ")
    .replace(/\ba/, "Axis ")
    .replace(/\bh(\d+)/, "Hat $1 ");
}
