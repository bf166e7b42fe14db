// A slow step of the set-up, shown on standard error. It runs before the install, so it has no dependencies.
import { spawn } from 'node:child_process'

/** A terminal's line is redrawn. A log gets a new one each time, and so gets fewer. */
const everyMs = process.stderr.isTTY ? 1000 : 10_000
const lineStart = process.stderr.isTTY ? '\r\x1b[K' : ''
const lineEnd = process.stderr.isTTY ? '' : '\n'

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {() => string} doing Asked for each line of progress.
 * @property {(output: string) => string | undefined} [advice] What to do about a failure.
 */

/**
 * Runs a program to its end. Its own output shows only if it fails, and then this process exits.
 * @param {Step} step
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd: string, env: NodeJS.ProcessEnv }} options
 */
export async function runStep({ title, doing, advice }, program, args, options) {
  const began = Date.now()
  /** @param {string} text */
  const line = (text) => `${lineStart}  ${clock(Date.now() - began)}  ${text}`
  console.error(title)
  const ticking = setInterval(() => process.stderr.write(line(doing()) + lineEnd), everyMs)

  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text) => {
      output += text
    })
  }
  child.on('error', ({ message }) => {
    output += message
  })
  /** @type {number | null} */
  const status = await new Promise((resolve) => child.on('close', resolve))

  clearInterval(ticking)
  console.error(line(status === 0 ? 'done' : 'failed'))
  if (status === 0) return
  console.error(`${output}\n\`${program} ${args.join(' ')}\` failed. ${advice?.(output) ?? ''}`.trim())
  process.exit(status ?? 1)
}

/** @param {number} ms */
function clock(ms) {
  const seconds = Math.round(ms / 1000)
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`
}
