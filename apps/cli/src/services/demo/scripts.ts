import { labels } from './sample.ts'
import type { Script, Stage } from './stage.ts'

const slugWith = (steps: string) => `export function slug(title) {
  return title${steps}
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '')
}
`
const firstTry = slugWith('')
const mended = slugWith("\n    .normalize('NFD')\n    .replace(/\\p{M}/gu, '')")

async function testsPass(stage: Stage): Promise<boolean> {
  return (await stage.use('terminal_run', labels.shell, { command: 'node --test' })).exitCode === 0
}

const builder: Script = async (stage) => {
  await stage.say('I will read the Specification first.')
  await stage.use('spec_read', labels.spec)
  await stage.use('spec_set_status', labels.spec, { status: 'in_progress' })
  await stage.say('Here is a first version.')
  await stage.use('file_read', labels.code)
  await stage.use('file_write', labels.code, { text: firstTry })
  if (!(await testsPass(stage))) return 'The tests fail. The Terminal shows why.'

  await stage.say('The tests pass, so I will ask for a review.')
  const task = {
    operation: 'agent_delegate',
    arguments: { text: 'Review slug.js against the Specification.' },
  }
  const { reply } = await stage.use('connector_call', labels.reviewer, task)
  await stage.say(`The review says: ${reply}`)
  await stage.use('file_write', labels.code, { text: mended })
  if (!(await testsPass(stage))) return 'The tests fail. The Terminal shows why.'

  await stage.use('note_write', labels.findings, { text: '- Mended: accents are now taken off first.' })
  await stage.use('spec_add_output', labels.spec, { ref: labels.code, remark: 'Reviewed and mended' })
  await stage.use('spec_set_status', labels.spec, { status: 'done' })
  return 'Built, reviewed and mended.'
}

const reviewer: Script = async (stage) => {
  await stage.use('spec_read', labels.spec)
  const { text = '' } = await stage.use('file_read', labels.code)
  if (text.includes('normalize')) return 'I found nothing.'

  await stage.say('It drops accented letters. I could mend that myself.')
  const { error } = await stage.attempt('file_write', labels.code, { text: mended })
  if (error) await stage.say('I am not allowed to, so I will report it.')
  await stage.use('note_write', labels.findings, {
    text: '- `slug("Café")` gives `caf`, and should give `cafe`.',
  })
  return 'One fault: accented letters are dropped, not made plain.'
}

export const scripts: Record<string, Script> = { builder, reviewer }
