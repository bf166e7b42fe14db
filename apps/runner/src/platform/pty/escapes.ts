// biome-ignore-all lint/suspicious/noControlCharactersInRegex: escape sequences are made of them
// The little that the runner has to know of escape sequences outside xterm's parser.

const longestHeld = 8192
const unfinishedControl = /^\x1b(?:\[[0-?]*[ -/]*|[ -/]*)$/
const unfinishedString = /^\x1b[\]P^_X][^\x07\x1b]*\x1b?$/

/** Where a sequence starts that the text ends in the middle of, or else the text's length. */
export function wholeLength(text: string): number {
  const last = text.lastIndexOf('\x1b')
  if (last < 0 || text.length - last > longestHeld) return text.length
  // A final ESC may be the first half of a string's terminator.
  const opening = last === text.length - 1 ? text.lastIndexOf('\x1b', last - 1) : last
  if (opening >= 0 && text.length - opening <= longestHeld && unfinishedString.test(text.slice(opening))) {
    return opening
  }
  return unfinishedControl.test(text.slice(last)) ? last : text.length
}

const queries =
  /\x1b(?:\[(?:[>=?]?[\d;]*(?:[cnt]|\$p)|>\d*q|\?u)|P[$+]q[^\x1b]*\x1b\\|\]\d+;(?:[^\x07\x1b]*;)?\?(?:\x07|\x1b\\))/g

/** Leaves out what a terminal would answer: device attributes, cursor position, modes, colours, sizes. */
export const withoutQueries = (text: string): string => text.replace(queries, '')

const sequences = /\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]P^_X][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~])/g

export const withoutSequences = (text: string): string => text.replace(sequences, '')

/** Keeps tabs and line ends. What is left cannot end a paste, or act as any other key. */
export const withoutControls = (text: string): string =>
  text.replace(/[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g, '')

/** What a terminal sends for a paste, if the program has asked for pastes to be marked. */
export const bracketed = (text: string): string =>
  `\x1b[200~${withoutControls(text).replace(/\r?\n/g, '\r')}\x1b[201~`
