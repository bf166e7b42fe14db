import { limits, randomId } from '@wireroom/graph'
import { listWorktreeBases } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { useEffect, useState } from 'react'
import {
  Button,
  Dialog,
  Field,
  Form,
  FormActions,
  Input,
  Select,
  Switch,
  useAction,
} from '../controls/index.ts'
import { useWorkspace } from '../document/workspace.ts'
import { useFrame } from '../frame/frame-context.ts'
import { providerOptions } from '../kinds/agent/providers.ts'
import type { Template } from './templates.ts'

const offeredProviders = providerOptions.filter(({ value }) => value !== 'custom')

export function TemplateDialog({ template, onClose }: { template: Template; onClose(): void }) {
  const { edit, replica } = useWorkspace()
  const { canvas } = useFrame()
  const [subject, setSubject] = useState('')
  const [providers, setProviders] = useState(template.agents)
  const [apart, setApart] = useState(true)
  const { busy, run } = useAction()
  const canBranch = useCanBranch(template.changesFiles)

  function add() {
    const about = subject.trim() || template.subject.example
    const at = canvas?.freeSpot(template.size) ?? { x: 0, y: 0 }
    const worktree = canBranch && apart ? worktreeFor(about) : undefined
    return edit(template.build({ subject: about, providers, worktree, at }))
  }

  async function show() {
    onClose()
    await replica.catchUp()
    canvas?.zoomToFit()
  }

  return (
    <Dialog title={template.title} description={template.description} width={480} onClose={onClose}>
      <Form onSubmit={() => run(add, show)}>
        <Field label={template.subject.label}>
          <Input
            autoFocus
            placeholder={template.subject.example}
            maxLength={limits.label}
            value={subject}
            onChange={({ target }) => setSubject(target.value)}
          />
        </Field>
        {Object.entries(providers).map(([label, provider]) => (
          <Field key={label} label={label}>
            <Select
              value={provider}
              options={offeredProviders}
              onChange={(chosen) => setProviders({ ...providers, [label]: chosen })}
            />
          </Field>
        ))}
        {canBranch && (
          <Switch
            label="Work in a new worktree"
            hint="A branch and a folder of its own, so that your checkout stays as it is."
            checked={apart}
            onChange={setApart}
          />
        )}
        <FormActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={busy || canBranch === undefined}>
            Add to the Canvas
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  )
}

/** Whether the project is a git repository with a branch to start from. Undefined until that is known. */
function useCanBranch(wanted: boolean): boolean | undefined {
  const { live } = useWorkspace()
  const [canBranch, setCanBranch] = useState<boolean>()
  useEffect(() => {
    if (!wanted) return
    void live
      .call(listWorktreeBases, {})
      .then((bases) => setCanBranch(!isRefusal(bases) && bases.branches.length > 0))
  }, [live, wanted])
  return wanted && canBranch
}

function worktreeFor(subject: string): string {
  const words = subject
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ['work']
  return `${words.slice(0, 4).join('-').slice(0, 40)}-${randomId().slice(0, 4)}`
}
