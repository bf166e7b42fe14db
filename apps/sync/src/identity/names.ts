const fold = (text: string) => text.trim().normalize().toLowerCase()

/** As a person who types a name means it. */
export const isSameName = (a: string, b: string) => fold(a) === fold(b)
