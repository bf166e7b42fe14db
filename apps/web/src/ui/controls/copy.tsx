import { Check, Copy } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { Button, type ButtonProps } from './button.tsx'

/** Call it from a click or a key. A page on plain HTTP has no `navigator.clipboard`, but it has this. */
export function copyText(text: string, otherTypes: Record<string, string> = {}): boolean {
  let isSupplied = false
  const supply = (event: ClipboardEvent) => {
    for (const [type, data] of Object.entries({ 'text/plain': text, ...otherTypes }))
      event.clipboardData?.setData(type, data)
    event.preventDefault()
    event.stopImmediatePropagation()
    isSupplied = true
  }
  addEventListener('copy', supply, true)
  document.execCommand('copy')
  // Older Safari copies only while something is selected.
  if (!isSupplied) whileSelected(text, () => document.execCommand('copy'))
  removeEventListener('copy', supply, true)
  return isSupplied
}

/** Selects the text out of sight, and afterwards puts the caret back. */
function whileSelected(text: string, act: () => void): void {
  const { activeElement } = document
  const selection = getSelection()
  const caret = selection?.rangeCount ? selection.getRangeAt(0) : undefined
  const holder = document.body.appendChild(document.createElement('pre'))
  holder.textContent = text
  holder.style.cssText = 'position: fixed; top: 0; clip-path: inset(50%); -webkit-user-select: text'
  selection?.selectAllChildren(holder)
  act()
  selection?.removeAllRanges()
  holder.remove()
  if (!(activeElement instanceof HTMLElement)) return
  // A field keeps its own caret, and shows it again once it has the focus anew.
  if (activeElement.matches('input, textarea')) activeElement.blur()
  else if (caret) selection?.addRange(caret)
  activeElement.focus({ preventScroll: true })
}

export function CopyButton({ text, children = 'Copy', ...props }: ButtonProps & { text: string }): ReactNode {
  const [copied, setCopied] = useState(false)
  useEffect(() => {
    if (!copied) return
    const timer = setTimeout(() => setCopied(false), 2000)
    return () => clearTimeout(timer)
  }, [copied])
  return (
    <Button {...props} icon={copied ? Check : Copy} onClick={() => setCopied(copyText(text))}>
      {copied ? 'Copied' : children}
    </Button>
  )
}
