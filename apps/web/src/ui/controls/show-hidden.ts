/** Spells out the characters that would make a command look other than it runs, such as a lone carriage return. */
export function showHidden(text: string): string {
  return text.replace(
    /(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (hidden) => `<U+${hidden.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`,
  )
}
