import type { Request } from '../../core/drivers/driver.ts'
import type { PermissionRequest, ScreenState } from '../../services/providers/provider.ts'
import { wordsOn } from './screen-text.ts'

/** A request whose dialog has not shown by then was settled by a rule or a hook of the user's. */
const unshownMs = 10_000
/** A dialog's hook can come just after the dialog itself. */
const unannouncedMs = 1000
/** New words that stay on screen this long are another dialog, and not one that is half drawn. */
const steadyMs = 1000

/** A moved selection, a spinner and a clock change no letter. */
const lettersOf = (text: string) => text.replace(/\P{L}/gu, '')

interface Pending extends PermissionRequest {
  at: number
  shown: boolean
  /** Keys have reached the terminal since, so the dialog on screen may be another by now. */
  touched: boolean
  /** Withdraws it from the people. */
  asking?: AbortController
  settle(allow?: boolean): void
}

export interface DialogHost {
  request(request: Request): void
  screen(): string
  /** For a CLI whose dialog is answered with a key. It must press nothing unless that dialog is on screen. */
  press?(allow: boolean, by: { id: string; name: string }): void
}

/** Keeps an agent's requests in step with the dialog that its terminal shows. */
export class Dialogs {
  readonly #requests = new Set<Pending>()
  /** The item that sends people to the terminal, for a dialog that the inbox cannot answer. */
  #pointer: { asking: AbortController; letters: string } | undefined
  #onScreen = { letters: '', since: 0 }
  #unofferedSince: number | undefined

  constructor(private readonly host: DialogHost) {}

  get announced(): boolean {
    return this.#requests.size > 0
  }

  /** What the open dialog asks for, if that is known. */
  get request(): PermissionRequest | undefined {
    return [...this.#requests].find(({ asking }) => asking)
  }

  /** Resolves with a person's answer from the inbox, or with nothing once the dialog has gone. */
  announce(request: PermissionRequest, now: number, signal?: AbortSignal): Promise<boolean | undefined> {
    for (const each of this.#requests) if (each.shown && each.touched) each.settle()
    return new Promise((resolve) => {
      const settle = (allow?: boolean) => {
        this.#requests.delete(entry)
        entry.asking?.abort()
        resolve(allow)
      }
      const entry: Pending = { ...request, at: now, shown: false, touched: false, settle }
      this.#requests.add(entry)
      signal?.addEventListener('abort', () => settle())
    })
  }

  typed(): void {
    for (const request of this.#requests) request.touched = true
  }

  /** `unbidden` is false for a dialog that a person opened, such as a model picker. */
  follow(dialog: ScreenState['dialog'], unbidden: boolean, now: number): void {
    for (const request of this.#requests) {
      if (!dialog && (request.shown || now - request.at > unshownMs)) request.settle()
      else if (dialog) request.shown = true
    }
    for (const request of this.#requests) {
      const offered = dialog !== undefined && this.#canAnswer(request, dialog)
      if (offered && !request.asking) this.#ask(request)
      else if (!offered) {
        request.asking?.abort()
        request.asking = undefined
      }
    }

    this.#unofferedSince = dialog && unbidden && !this.request ? (this.#unofferedSince ?? now) : undefined
    if (this.#unofferedSince !== undefined && now - this.#unofferedSince >= unannouncedMs) this.#point(now)
    else this.#unpoint()
  }

  /** The turn or the program is over, and its dialogs with it. */
  close(): void {
    for (const request of this.#requests) request.settle()
    this.#unpoint()
  }

  /** A key answers whichever dialog is on screen, so it is pressed only when that can be no other. */
  #canAnswer(request: Pending, dialog: ScreenState['dialog']): boolean {
    return !this.host.press || (dialog === 'permission' && this.#requests.size === 1 && !request.touched)
  }

  #ask(request: Pending): void {
    request.asking = new AbortController()
    const answer: Request['answer'] = (allow, by) => {
      if (!this.#requests.has(request)) return
      if (this.#canAnswer(request, 'permission')) this.host.press?.(allow, by)
      request.settle(allow)
    }
    this.host.request({ wish: request.wish, detail: request.detail, signal: request.asking.signal, answer })
  }

  #unpoint(): void {
    this.#pointer?.asking.abort()
    this.#pointer = undefined
  }

  /** One dialog can follow another with no gap, so the item is replaced when the screen has other words. */
  #point(now: number): void {
    const text = wordsOn(this.host.screen())
    const letters = lettersOf(text)
    if (letters !== this.#onScreen.letters) this.#onScreen = { letters, since: now }
    if (this.#pointer && (this.#pointer.letters === letters || now - this.#onScreen.since < steadyMs)) return
    this.#unpoint()
    const asking = new AbortController()
    this.#pointer = { asking, letters }
    this.host.request({ detail: { format: 'code', text, fromEnd: true }, signal: asking.signal, answer() {} })
  }
}
