// git replaces its configuration whenever it changes it. For a few milliseconds a sandbox can then write the new
// file, so a change that could make git run a program, or dial elsewhere, is put to a person.
import { writeFileSync } from 'node:fs'
import { isRefusal } from '@wireroom/rules'
import { createTwoFilesPatch } from 'diff'
import type { Inbox } from '../../core/workspace/inbox.ts'
import { git } from '../../platform/git/git.ts'
import { readText } from './registries.ts'

/** What everyday commands write. A branch's remote may be a name, and not an address. */
const harmless = [
  /^branch\..*\.(merge|rebase|description|[\w-]*merge-base)\n/,
  /^branch\..*\.(push)?remote\n[\w.-]+$/,
  /^remote\..*\.(fetch|prune|gh-resolved)\n/,
  /^(user\.(name|email)|pull\.(rebase|ff)|push\.(default|autosetupremote)|rerere\.enabled|(color|advice)\..*)\n/,
  /^(lfs\.repositoryformatversion|submodule\..*\.active)\n/,
]

export class ConfigAlarm {
  #watched: { path: string; accepted: string; seen: string } | undefined
  #asking: AbortController | undefined

  constructor(private readonly inbox: Inbox) {}

  /** Call it often, with the file while any sandbox runs and with nothing once none does. */
  look(path: string | undefined): void {
    if (path) this.#watched ??= { path, accepted: readText(path), seen: readText(path) }
    const watched = this.#watched
    const text = watched && readText(watched.path)
    if (watched && text !== undefined && text !== watched.seen) {
      watched.seen = text
      void this.#judge(watched, text)
    }
    if (!path && !this.#asking) this.#watched = undefined
  }

  async #judge(watched: { path: string; accepted: string; seen: string }, text: string): Promise<void> {
    const [before, after] = await Promise.all([settingsIn(watched.accepted), settingsIn(text)])
    if (watched.seen !== text) return
    this.#asking?.abort()
    this.#asking = undefined
    if (
      after?.every(
        (setting) => before?.includes(setting) || harmless.some((pattern) => pattern.test(setting)),
      )
    ) {
      watched.accepted = text
      return
    }
    this.#asking = new AbortController()
    const answer = await this.inbox.ask(
      {
        kind: 'guardrail_alert',
        nodes: [],
        title:
          "git's configuration changed while a sandbox was running. Keep the change only if it is yours.",
        detail: {
          format: 'diff',
          text: withoutLogins(createTwoFilesPatch('.git/config', '.git/config', watched.accepted, text)),
        },
        choices: [
          { id: 'restore', label: 'Restore', style: 'primary' },
          { id: 'keep', label: 'Keep the change', needs: 'machineAccess' },
        ],
      },
      this.#asking.signal,
    )
    if (!answer) return
    this.#asking = undefined
    if (answer.choice === 'keep') watched.accepted = text
    else writeFileSync(watched.path, watched.accepted)
  }
}

const withoutLogins = (text: string) => text.replace(/(?<=:\/\/)[^\s/]+@|(?<=authorization:).*/gi, '…')

/** Each as its name, a line break and its value. Nothing if git cannot read the text. */
async function settingsIn(input: string): Promise<string[] | undefined> {
  const listed = await git('/', ['config', '--file', '-', '--no-includes', '--list', '-z'], { input })
  return isRefusal(listed) ? undefined : listed.split('\0').filter(Boolean)
}
