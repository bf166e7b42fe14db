import { Check, Copy } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { Button, type ButtonProps } from './button.tsx'

/** Call it from a click or a key. A page on plain HTTP has no `navigator.clipboard`, but it has this. */
export function copyText(text: string): boolean {
  const supply = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
    event.stopImmediatePropagation()
  }
  addEventListener('copy', supply, true)
  const copied = document.execCommand('copy')
  removeEventListener('copy', supply, true)
  return copied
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
