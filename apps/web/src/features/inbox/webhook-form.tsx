import type { Webhook } from '@wireroom/protocol'
import { isRefusal, type Refusal } from '@wireroom/rules'
import { type ReactNode, useCallback, useEffect, useState } from 'react'
import { request, workspaceApi } from '../../data/api/request.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Field, Form, FormActions, Input, Notice } from '../../ui/controls/index.ts'

interface WebhookDraft {
  saved?: string
  url: string
  error?: string
  trial?: 'running' | 'passed'
  setUrl(url: string): void
  save(): Promise<void>
  test(): Promise<void>
}

function useWebhook(): WebhookDraft {
  const route = `${workspaceApi(useWorkspace().id)}/webhook`
  const [saved, setSaved] = useState<string>()
  const [url, setUrl] = useState('')
  const [error, setError] = useState<string>()
  const [trial, setTrial] = useState<'running' | 'passed'>()

  const take = useCallback((answer: Webhook | Refusal) => {
    setTrial(undefined)
    if (isRefusal(answer)) return setError(answer.message)
    setSaved(answer.url ?? '')
    setUrl(answer.url ?? '')
    setError(answer.failure)
  }, [])
  useEffect(() => void request<Webhook>('GET', route).then(take), [route, take])

  async function test() {
    setTrial('running')
    const answer = await request('POST', `${route}/test`)
    setError(isRefusal(answer) ? answer.message : undefined)
    setTrial(isRefusal(answer) ? undefined : 'passed')
  }
  const save = () => request<Webhook>('PUT', route, { url: url.trim() || null }).then(take)
  return { saved, url, setUrl, error, trial, save, test }
}

export function WebhookForm(): ReactNode {
  const { saved, url, setUrl, error, trial, save, test } = useWebhook()
  return (
    <Form onSubmit={save}>
      <Field
        label="Webhook for the whole Workspace"
        hint="Posts each item's title to Slack or the like. Only owners see it."
        error={error}
      >
        <Input
          mono
          placeholder="https://"
          disabled={saved === undefined}
          value={url}
          onChange={({ target }) => setUrl(target.value)}
        />
      </Field>
      {trial === 'passed' && <Notice tone="good">The webhook took the test.</Notice>}
      <FormActions>
        <Button disabled={!saved || url !== saved} busy={trial === 'running'} onClick={test}>
          Send a test
        </Button>
        <Button type="submit" variant="primary" disabled={saved === undefined || url === saved}>
          Save
        </Button>
      </FormActions>
    </Form>
  )
}
