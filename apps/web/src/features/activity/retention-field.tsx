import type { WorkspaceSettings } from '@wireroom/protocol'
import { isRefusal } from '@wireroom/rules'
import { type ReactNode, useEffect, useState } from 'react'
import { request, workspaceApi } from '../../data/api/request.ts'
import { useWorkspace } from '../../data/workspace/workspace.ts'
import { Button, Field, Form, FormActions, Input, toast } from '../../ui/controls/index.ts'

export function RetentionField(): ReactNode {
  const route = `${workspaceApi(useWorkspace().id)}/settings`
  const [days, setDays] = useState<string>()
  const [error, setError] = useState<string>()
  useEffect(() => {
    void request<WorkspaceSettings>('GET', route).then((settings) =>
      isRefusal(settings) ? setError(settings.message) : setDays(String(settings.activityRetentionDays)),
    )
  }, [route])

  async function save() {
    const answer = await request('PATCH', route, { activityRetentionDays: Number(days) })
    setError(isRefusal(answer) ? answer.message : undefined)
    if (!isRefusal(answer))
      toast(Number(days) ? `Events are kept for ${days} days` : 'Events are kept for ever')
  }

  return (
    <Form onSubmit={save}>
      <Field label="Days to keep events" hint="Older ones are deleted for good. 0 keeps all." error={error}>
        <Input
          type="number"
          min={0}
          required
          disabled={days === undefined}
          value={days ?? ''}
          onChange={({ target }) => setDays(target.value)}
        />
      </Field>
      <FormActions>
        <Button type="submit" variant="primary" disabled={!days}>
          Save
        </Button>
      </FormActions>
    </Form>
  )
}
