/** Where a person's choice of theme is stored. Without one, the page follows the system. */
export const themeKey = 'wireroom.theme'
