// How this browser calls a person who is looking elsewhere. Both ways are off until they choose them.
import { useEffect, useEffectEvent, useRef } from 'react'
import { useFrame } from '../../data/frame/frame-context.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { useWaiting, type Waiting } from './waiting.ts'

export type Alert = 'sound' | 'notification'

const keyOf = (alert: Alert) => `wireroom.alert.${alert}`

export const isChosen = (alert: Alert): boolean => localStorage.getItem(keyOf(alert)) === 'on'

export const choose = (alert: Alert, on: boolean): void =>
  localStorage.setItem(keyOf(alert), on ? 'on' : 'off')

/** Browsers notify only from HTTPS and localhost. */
export const canNotify = (): boolean => isSecureContext && 'Notification' in window

let audio: AudioContext | undefined

/** Two soft rising notes. A browser stays silent until the person has pressed something on the page. */
export function chime(): void {
  if (navigator.userActivation?.hasBeenActive === false) return
  audio ??= new AudioContext()
  void audio.resume()
  for (const [index, frequency] of [660, 880].entries()) {
    const start = audio.currentTime + index * 0.12
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)]
    volume.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.4)
    tone.connect(volume).connect(audio.destination)
    tone.start(start)
    tone.stop(start + 0.4)
  }
}

/** Alerts once for each item that arrives while the page lacks the focus. */
export function useInboxAlerts(): void {
  const { id: current } = useWorkspace()
  const { setPanel } = useFrame()
  const open = useWaiting()
  const known = useRef(new Set<string>())
  const shown = useRef(new Map<string, Notification>())

  const notify = useEffectEvent(({ key, item: { label, title }, source }: Waiting) => {
    try {
      const who = label && source.id !== current ? `${label} in ${source.name}` : (label ?? source.name)
      // The tag makes one notification of those from several tabs.
      const notification = new Notification(`${who} needs you`, {
        body: title,
        tag: key,
      })
      notification.onclick = () => {
        window.focus()
        setPanel('Inbox')
      }
      shown.current.set(key, notification)
    } catch {
      // Chrome on Android has the class, but notifies only from a service worker.
    }
  })

  useEffect(() => {
    for (const [id, notification] of shown.current) {
      if (open.some(({ key }) => key === id)) continue
      notification.close()
      shown.current.delete(id)
    }
    const fresh = open.filter(({ key }) => !known.current.has(key))
    for (const { key } of fresh) known.current.add(key)
    if (fresh.length === 0 || document.hasFocus()) return
    if (isChosen('sound')) chime()
    if (isChosen('notification') && canNotify()) for (const item of fresh) notify(item)
  }, [open])
}
