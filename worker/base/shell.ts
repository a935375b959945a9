/** Joins a command's words so that bash and zsh read each one back unchanged. */
export function shellCommand(...words: string[]): string {
  return words.map(shellWord).join(" ");
}

function shellWord(word: string): string {
  if (/^[\w@%+:,./-]+$/.test(word)) return word;
  // Double quotes come first because Windows' shells read them too.
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}
