// Parts of the command lines that the runner puts together.

/** A program of `src/entries`, which the build puts beside the runner. */
export const entry = (name: string): URL => new URL(`./${name}.js`, import.meta.url)

export const quote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`
