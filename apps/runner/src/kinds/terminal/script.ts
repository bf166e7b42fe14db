/** Shell source, in which `#{` stands for the `${` that JavaScript would take for its own. */
export const script = (source: TemplateStringsArray): string => source.raw.join('').replaceAll('#{', '${')
