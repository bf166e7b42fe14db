import { overlaps } from '@wireroom/graph'
import { planBatch } from '@wireroom/rules'
import { owner, sketch } from '@wireroom/rules/sketch'
import { expect, test } from 'vitest'
import { templates } from './templates.ts'

test.each(templates)('"$title" passes the rules, and fits the room that it asks for', (template) => {
  const choices = { subject: 'Subject', providers: template.agents, worktree: 'work', at: { x: 0, y: 0 } }
  const plan = planBatch(sketch('note'), owner, template.build(choices))
  expect(plan).toMatchObject({ ok: true })
  expect(Object.keys(plan.result.refs)).toEqual(expect.arrayContaining(template.start?.agents ?? []))
  const boxes = plan.result.nodes.map(({ box }) => box)
  for (const box of boxes) {
    expect(box.x + box.w).toBeLessThanOrEqual(template.size.w)
    expect(box.y + box.h).toBeLessThanOrEqual(template.size.h)
    expect(boxes.filter((other) => overlaps(box, other))).toEqual([box])
  }
})
