import clsx from 'clsx'
import { Square, SquareCheck } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import styles from './markdown.module.css'
import { isolated } from './overlay.ts'

export interface MarkdownProps {
  text: string
  className?: string
  /** Handles a link that is not to the web, such as `other.md`. Without this, such a link is plain text. */
  onLink?(href: string): void
}

const isExternal = (href: string) => /^(https?:\/\/|mailto:)/i.test(href)

/** The box of a task list. It cannot be ticked here, so it is no control. */
function TaskMark({ checked }: { checked?: boolean }): ReactNode {
  const Icon = checked ? SquareCheck : Square
  return <Icon size={14} role="img" aria-label={checked ? 'Done' : 'To do'} className={styles.task} />
}

/** HTML shows as the text that it is. An image becomes a link, since loading it would tell its host. */
export const Markdown = memo(function Markdown({ text, className, onLink }: MarkdownProps) {
  const Link = ({ href = '', children }: { href?: string; children?: ReactNode }) => {
    if (isExternal(href)) {
      return (
        <a href={href} target="_blank" rel="noreferrer" {...isolated}>
          {children}
        </a>
      )
    }
    if (!onLink || !href) return children
    return (
      <a
        href={href}
        onClick={(event) => {
          event.preventDefault()
          onLink(href)
        }}
      >
        {children}
      </a>
    )
  }
  const components: Components = {
    a: Link,
    input: TaskMark,
    img: ({ src, alt }) => Link({ href: String(src ?? ''), children: alt || 'Image' }),
  }
  return (
    <div className={clsx(styles.markdown, className)}>
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  )
})
