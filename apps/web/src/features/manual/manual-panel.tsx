import { isRefusal, type Refusal } from '@wireroom/rules'
import { BookOpen, ChevronLeft, SearchX } from 'lucide-react'
import { type ReactNode, useEffect, useRef, useState } from 'react'
import { request } from '../../data/api/request.ts'
import { useIsOnline } from '../../data/workspace/workspace.ts'
import { EmptyState, IconButton, Input, toast } from '../../ui/controls/index.ts'
import { Markdown } from '../../ui/text/markdown.tsx'
import { anchorOf } from '../../ui/text/markdown-anchors.ts'
import styles from './manual.module.css'
import { Manual, type Place, type Section } from './manual.ts'

export default function ManualPanel(): ReactNode {
  const [manual, setManual] = useState<Manual | Refusal>()
  const isOnline = useIsOnline()
  const isRead = manual instanceof Manual
  useEffect(() => {
    if (isRead) return
    request<Manual['files']>('GET', '/manual.json').then((files) =>
      setManual(isRefusal(files) ? files : new Manual(files)),
    )
  }, [isRead, isOnline])
  if (!manual) return <EmptyState loading title="Loading" />
  if (!isRefusal(manual)) return <Reader manual={manual} />
  return (
    <EmptyState icon={BookOpen} title="The manual did not load">
      {manual.message}
    </EmptyState>
  )
}

function Reader({ manual }: { manual: Manual }): ReactNode {
  const [query, setQuery] = useState('')
  const [trail, setTrail] = useState<Place[]>([])
  const place = trail.at(-1)
  const go = (next: Place) => setTrail([...trail, next])

  function follow(href: string) {
    const next = place && manual.resolve(href, place.file)
    if (next) go(next)
    else toast(`${href} is in Wireroom's repository, outside the manual.`)
  }

  return (
    <>
      <div className={styles.bar}>
        {place && <IconButton icon={ChevronLeft} label="Back" onClick={() => setTrail(trail.slice(0, -1))} />}
        <Input
          type="search"
          aria-label="Search the manual"
          placeholder="Search the manual"
          value={query}
          onChange={({ target }) => {
            setQuery(target.value)
            setTrail([])
          }}
        />
      </div>
      {place ? (
        <Page
          key={trail.length}
          text={manual.files[place.file] ?? ''}
          anchor={place.anchor}
          onLink={follow}
        />
      ) : (
        <Sections sections={query.trim() ? manual.search(query) : manual.contents} onPick={go} />
      )}
    </>
  )
}

function Page({
  text,
  anchor,
  onLink,
}: {
  text: string
  anchor?: string
  onLink(href: string): void
}): ReactNode {
  const article = useRef<HTMLElement>(null)
  useEffect(() => {
    const headings = [...(article.current?.querySelectorAll('h2, h3, h4') ?? [])]
    headings.find(({ textContent }) => anchorOf(textContent) === anchor)?.scrollIntoView()
  }, [anchor])
  return (
    <article ref={article} className={styles.page}>
      <Markdown text={text} onLink={onLink} onAnchor={onLink} />
    </article>
  )
}

function Sections({ sections, onPick }: { sections: Section[]; onPick(place: Place): void }): ReactNode {
  if (sections.length === 0) {
    return (
      <EmptyState icon={SearchX} title="No page says that">
        Try fewer or other words.
      </EmptyState>
    )
  }
  return (
    <div className={styles.sections}>
      {sections.map((section) => (
        <button key={`${section.file}#${section.anchor}`} type="button" onClick={() => onPick(section)}>
          <strong>
            {section.heading === section.page ? section.page : `${section.page} › ${section.heading}`}
          </strong>
          <span>{section.text.slice(0, 240)}</span>
        </button>
      ))}
    </div>
  )
}
