/** The tools word their notes and errors for agents. These functions drop the sentences about ops and arguments. */

const ARGUMENTS =
  "base|base64|before|blankSave|copy|data|entry|force|header|id|left|length|machine|maxFrames|move|others|overwrite|packed|path|platform|pointers|rom|sameGame|saveRam|space|timeBudget|values";
const FOR_AGENTS = new RegExp(`\\b[Oo]ps? "|\\bloadMedia\\b|"(${ARGUMENTS})"`);

const sentencesOf = (text: string) => text.split(/(?<=\.) /);

/** `first` is the page's own text, and goes before the notes. */
export function withNotes(first: string, notes: string[] = []): string {
  const kept = notes.flatMap(sentencesOf).filter((sentence) => !FOR_AGENTS.test(sentence));
  return [first, ...kept].join(" ").trim();
}

/** An error's first sentence is its cause, so that always stays. */
export function plainError(message: string): string {
  const [cause = "", ...advice] = sentencesOf(message);
  return withNotes(cause, advice);
}
