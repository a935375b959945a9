import { execFileSync } from "node:child_process";

export const SHELLS = ["bash", "zsh"];

/** Pastes a command into a shell, with a function in place of its program, and gives the arguments that arrive. */
export function argumentsIn(shell, command, variables = {}) {
  const script = `${command.split(" ")[0]}() { printf '%s\\0' "$@"; }\n${command}`;
  const env = { ...process.env, ...variables };
  return execFileSync(shell, ["-c", script], { encoding: "utf8", env }).split("\0").slice(0, -1);
}
