import { Toolbar as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import { DefaultColorStyle, type Editor, getDefaultColorTheme, useValue } from 'tldraw'
import { IconButton } from '../../../ui/controls/index.ts'
import { useTheme } from '../../../ui/state/theme.ts'
import { currentTool, inks, pickTool, tools } from '../drawing/tools.ts'
import styles from './overlays.module.css'

export function Toolbar({ editor }: { editor: Editor }): ReactNode {
  const current = useValue('tool', () => currentTool(editor), [editor])
  return (
    <div className={styles.tools}>
      <Radix.Root orientation="vertical" aria-label="Drawing tools" className={styles.bar}>
        {tools.map((tool) => (
          <Radix.Button key={tool.label} asChild>
            <IconButton
              icon={tool.icon}
              label={tool.label}
              shortcut={tool.key.toUpperCase()}
              tooltipSide="right"
              aria-pressed={tool === current}
              onClick={() => pickTool(editor, tool)}
            />
          </Radix.Button>
        ))}
      </Radix.Root>
      <Inks editor={editor} />
    </div>
  )
}

/** Shown only while the tool or the selection has a colour. */
function Inks({ editor }: { editor: Editor }): ReactNode {
  const palette = getDefaultColorTheme({ isDarkMode: useTheme() === 'dark' })
  const shared = useValue('ink', () => editor.getSharedStyles().get(DefaultColorStyle), [editor])
  if (!shared) return null
  const pick = (ink: keyof typeof inks) =>
    editor.setStyleForSelectedShapes(DefaultColorStyle, ink).setStyleForNextShapes(DefaultColorStyle, ink)
  return (
    <Radix.Root orientation="vertical" aria-label="Colour" className={styles.bar}>
      {(Object.keys(inks) as (keyof typeof inks)[]).map((ink) => (
        <Radix.Button
          key={ink}
          aria-label={inks[ink]}
          aria-pressed={shared.type === 'shared' && shared.value === ink}
          className={styles.ink}
          style={{ color: palette[ink].solid }}
          onClick={() => pick(ink)}
        />
      ))}
    </Radix.Root>
  )
}
