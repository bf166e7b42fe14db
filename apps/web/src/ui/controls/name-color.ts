/** White text on a colour of this luminance has a contrast of 4.5. */
const brightest = 1.05 / 4.5 - 0.05

const linear = (channel: number): number =>
  channel <= 10 ? channel / 255 / 12.92 : ((channel / 255 + 0.055) / 1.055) ** 2.4

const luminance = ([red = 0, green = 0, blue = 0]: number[]): number =>
  0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue)

/** A person's `#rrggbb`, darkened as far as their name needs to be read on it in white. */
export function nameColor(color: string | undefined): string | undefined {
  if (!color || !/^#[\da-f]{6}$/i.test(color)) return color
  let channels = [1, 3, 5].map((at) => Number.parseInt(color.slice(at, at + 2), 16))
  while (luminance(channels) > brightest) channels = channels.map((channel) => Math.floor(channel * 0.98))
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`
}
