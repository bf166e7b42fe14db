import * as fs from 'node:fs'
import { join } from 'node:path'
import { limits } from '@wireroom/graph'
import {
  answerInbox,
  createFile,
  editFile,
  findFiles,
  moveCursor,
  readMedia,
  uploadChunk,
  watchFolder,
} from '@wireroom/protocol'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { checkConnectors } from '../support/connectors.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { openEditor } from '../support/open-file.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
let live: LiveClient
beforeAll(async () => {
  wireroom = await startWireroom({ files: { 'secret.env': 'KEY=1\n', '.git/config': '' } })
  live = await openLive(wireroom)
})
afterAll(async () => {
  live.close()
  await wireroom.dispose()
})

const at = (path: string) => join(wireroom.project, path)
const read = (path: string) => fs.readFileSync(at(path), 'utf8')
const refused = (code: string, message = /./) => ({
  error: { code, message: expect.stringMatching(message) },
})

/** An agent wired to one Node on a file. */
async function wired(kind: string, path: string, content: string | Uint8Array, agentConfig = {}) {
  wireroom.writeFile(path, content)
  const nodes = { Builder: { kind: 'agent', ...agentConfig }, Source: { kind, path } }
  const { Builder: agent, Source: node } = await wireroom.build(nodes, 'Builder - Source')
  return { agent, node, client: await wireroom.actAs(agent) }
}

test.each([
  ['file', 'file_read', 'file_write'],
  ['spec', 'spec_read', 'spec_write'],
  ['note', 'note_read', 'note_write'],
])('a %s is not replaced after a read that was cut short', async (kind, reading, writing) => {
  const [path, text] = [`long-${kind}.md`, 'a line of text\n'.repeat(4000)]
  wireroom.writeFile(path, text)
  const Long = kind === 'note' ? { kind, text } : { kind, path }
  const { Builder, Long: node } = await wireroom.build({ Builder: 'agent', Long }, 'Builder - Long')
  const client = await wireroom.actAs(Builder)
  let page = await client.call(reading, { node })
  const write = () => client.call(writing, { node, text: 'short\n', mode: 'replace' })
  while (page.truncated) {
    expect(await write()).toMatchObject(refused('conflict', /only the start/))
    page = await client.call('wait', { handle: page.handle })
  }
  expect(await write()).not.toHaveProperty('error')
})

describe('a File', () => {
  test('is one text for two Nodes, an agent and the disk, and keeps its bytes', async () => {
    const path = 'sql/my quéry.sql'
    const { node, client } = await wired('file', path, '\uFEFFselect 1;\r\nselect 2;\nselect 3;')
    fs.symlinkSync(path, at('link.sql'))
    const { Twin } = await wireroom.build({ Twin: { kind: 'file', path: 'link.sql' } })
    const [one, two] = [
      await openEditor(live.peer, node, path),
      await openEditor(live.peer, Twin, 'link.sql'),
    ]

    const { text } = await client.call('file_read', { node })
    expect(text).toBe('select 1;\nselect 2;\nselect 3;')
    await one.type(0, '/* typed */ ')
    expect(await client.call('file_write', { node, text: text.replace('3', '33') })).toEqual({
      path,
      merged: true,
    })
    expect(read(path)).toBe('\uFEFF/* typed */ select 1;\r\nselect 2;\nselect 33;')
    await expect.poll(() => two.text.toString()).toBe('/* typed */ select 1;\nselect 2;\nselect 33;')

    wireroom.writeFile(path, read(path).replace('select 2', 'select mine'))
    const clash = await client.call('file_write', { node, text: text.replace('2', 'theirs') })
    expect(clash).toMatchObject(refused('conflict'))
    expect(read(path)).toContain('select mine;\nselect 33;')
  })

  test('is edited where a text occurs once, and nowhere else', async () => {
    const { agent, node, client } = await wired('file', 'edited.txt', 'aaa\r\none\r\ntwo\r\n')
    const edit = (old: string, replacement = '') => client.call('file_edit', { node, old, new: replacement })
    const { text } = await client.call('file_read', { node })
    fs.appendFileSync(at('edited.txt'), 'theirs\r\n')
    expect(await edit('aa')).toMatchObject(refused('invalid', /more than once/))
    expect(await edit('three')).toMatchObject(refused('invalid', /not in the file/))
    expect(await edit('')).toMatchObject(refused('invalid'))
    expect(await edit('one\ntwo', '$&\n2')).toEqual({ path: 'edited.txt' })
    expect(read('edited.txt')).toBe('aaa\r\n$&\r\n2\r\ntheirs\r\n')

    // A later write builds on the edit, and still keeps what the agent has not read.
    await client.call('file_write', { node, text: text.replace('one\ntwo', '1\n2') })
    expect(read('edited.txt')).toBe('aaa\r\n1\r\n2\r\ntheirs\r\n')
    await wireroom.batch({ op: 'guard', agent, node, on: true })
    expect(await edit('aaa')).toMatchObject(refused('guardrail'))
  })

  test('follows a move during typing, as a Code Node does, unless it is guarded or nobody types', async () => {
    const guarded = await wired('file', 'held.txt', 'held')
    await wireroom.batch({ op: 'guard', agent: guarded.agent, node: guarded.node, on: true })
    for (const path of ['rotated.log', 'typed.txt']) wireroom.writeFile(path, 'one')
    const { Log, Typed, Code } = await wireroom.build({
      Log: { kind: 'file', path: 'rotated.log' },
      Typed: { kind: 'file', path: 'typed.txt' },
      Code: { kind: 'code', path: 'typed.txt' },
    })
    await openEditor(live.peer, Log, 'rotated.log')
    fs.renameSync(at('rotated.log'), at('rotated.log.1'))
    async function moveAndType(node: string, path: string) {
      const editor = await openEditor(live.peer, node, path)
      fs.renameSync(at(path), at(`moved-${path}`))
      await editor.type(0, 'typed ')
      return editor
    }
    const held = await moveAndType(guarded.node, 'held.txt')
    await expect.poll(() => held.latest.unsaved).toMatch(/does not exist/)
    await moveAndType(Code, 'typed.txt')

    async function paths() {
      const { nodes } = await wireroom.canvas()
      return [guarded.node, Log, Typed, Code].map((node) => nodes.find(({ id }) => id === node)?.config?.path)
    }
    await expect.poll(paths).toEqual(['held.txt', 'rotated.log', 'moved-typed.txt', 'moved-typed.txt'])
    expect([read('moved-held.txt'), read('moved-typed.txt')]).toEqual(['held', 'typed one'])
    fs.renameSync(at('moved-held.txt'), at('held.txt'))
    await expect.poll(() => read('held.txt')).toBe('typed held')
  })

  test('sends a change on disk as its difference', async () => {
    const lines = Array.from({ length: 20_000 }, (_, line) => `line ${line}\n`).join('')
    const { node } = await wired('file', 'long.txt', lines)
    const editor = await openEditor(live.peer, node, 'long.txt')
    const before = editor.updateBytes()
    wireroom.writeFile('long.txt', `first\n${lines}last\n`)
    await expect.poll(() => editor.text.toString() === `first\n${lines}last\n`).toBe(true)
    expect(editor.updateBytes() - before).toBeLessThan(100)
  })

  test('says what it is when it is not text', async () => {
    const { node, client } = await wired('file', 'odd', Buffer.from('café', 'latin1'))
    expect(await client.call('file_write', { node, text: 'x' })).toMatchObject(
      refused('invalid', /not UTF-8/),
    )
    fs.rmSync(at('odd'))
    expect(await client.call('file_read', { node })).toMatchObject(refused('not_found'))
    await expect.poll(() => live.statuses.get(node)?.summary?.label).toBe('Missing')
  })

  test('that an agent chose is closed to all once a link leads it out of the project', async () => {
    const { agent, client } = await wired('file', 'start.txt', '', { allowEditing: true })
    const ops = [
      { op: 'create', ref: 'file', kind: 'file', label: 'Later', config: { path: 'later.txt' } },
      { op: 'connect', a: agent, b: '$file' },
    ]
    const node = (await client.call('canvas_apply', { ops })).refs.file
    fs.writeFileSync(join(wireroom.home, 'private'), 'private')
    fs.symlinkSync(join(wireroom.home, 'private'), at('later.txt'))
    expect(await client.call('file_read', { node })).toMatchObject(refused('forbidden'))
    await expect(openEditor(live.peer, node, 'later.txt')).rejects.toMatchObject({ code: 'forbidden' })
  })

  test('shows a viewer its own text and cursors, and nothing else of the project', async () => {
    const { node } = await wired('file', 'shown.txt', 'shown')
    const { peer, close } = await openLive(wireroom, await wireroom.invite('viewer', 'Guest'))
    const [viewer, owner] = [
      await openEditor(peer, node, 'shown.txt'),
      await openEditor(live.peer, node, 'shown.txt'),
    ]
    expect(viewer.text.toString()).toBe('shown')

    const end = { tname: 'text', item: null, assoc: 0 } as const
    const cursor = { anchor: end, head: end }
    await peer.call(moveCursor, { seat: viewer.seat, cursor })
    await expect.poll(() => owner.latest.cursors).toMatchObject([{ person: { name: 'Guest' }, cursor }])
    expect(await peer.call(moveCursor, { seat: owner.seat, cursor })).toMatchObject({ ok: false })

    const bytes = new Uint8Array()
    for (const attempt of [
      peer.call(editFile, { seat: viewer.seat, update: bytes }),
      peer.call(findFiles, { query: 'secret' }),
      peer.call(createFile, { path: 'new.txt' }),
      peer.call(uploadChunk, { upload: 'a', name: 'a', size: 0, offset: 0, bytes }),
      peer.watch(watchFolder, { path: '.' }, () => {}),
    ]) {
      expect(await attempt).toMatchObject({ code: 'forbidden' })
    }
    await expect(openEditor(peer, node, 'secret.env')).rejects.toMatchObject({ code: 'not_found' })
    expect(await peer.watch(readMedia, { node }, () => {})).toMatchObject({ code: 'invalid' })
    await wireroom.batch({ op: 'configure', node, config: { path: 'long.txt' } })
    expect(await viewer.ended).toMatchObject({ code: 'not_found' })
    close()
  })

  test('is uploaded in chunks, under a free name in one folder', async () => {
    const send = (name: string, size: number, offset: number, text: string) =>
      live.peer.call(uploadChunk, { upload: 'a', name, size, offset, bytes: new TextEncoder().encode(text) })
    expect(await send('../a.txt', 4, 0, 'ab')).toEqual({})
    expect(await send('../a.txt', 4, 2, 'cd')).toMatchObject({ path: 'uploads/a.txt' })
    expect(await send('a.txt', 1, 0, 'e')).toMatchObject({ path: 'uploads/a-2.txt' })
    expect(await send('gap.txt', 4, 2, 'cd')).toMatchObject({ code: 'conflict' })
    expect(await send('big', limits.uploadBytes + 1, 0, '')).toMatchObject({ code: 'too_large' })
    expect(fs.readdirSync(at('uploads')).map((name) => read(`uploads/${name}`))).toEqual(['e', 'abcd'])
  })
})

describe('a Specification', () => {
  test('is created with its file, or not at all', async () => {
    const { agent, client } = await wired('file', 'start.txt', '', { allowEditing: true })
    const ops = [
      { op: 'create', ref: 'plan', kind: 'spec', label: 'Release plan', config: { body: '# Goal\n' } },
      { op: 'connect', a: agent, b: '$plan' },
    ]
    const failing = [...ops, { op: 'connect', a: '$plan', b: '$plan' }]
    expect(await client.call('canvas_apply', { ops: failing })).toMatchObject(refused('self_connection'))
    expect(fs.existsSync(at('docs'))).toBe(false)

    const node = (await client.call('canvas_apply', { ops })).refs.plan
    await client.call('spec_set_status', { node, status: 'in_progress' })
    await client.call('spec_add_output', { node, ref: 'src/a.ts', remark: 'The change' })
    await client.call('spec_write', { node, text: '# Goal\nShip.\n' })
    await client.call('canvas_apply', { ops: [{ op: 'rename', node, label: 'Launch' }] })
    expect(await client.call('spec_read', { node })).toEqual({
      path: 'docs/release-plan.md',
      status: 'in_progress',
      outputs: [{ ref: 'src/a.ts', remark: 'The change' }],
      text: '# Launch\nShip.\n',
    })
    await expect.poll(() => live.statuses.get(node)?.summary?.label).toBe('In progress')
  })

  test('adopts a file byte for byte, shares it, and follows it with the typing in progress', async () => {
    const [head, rest] = ["\uFEFF---\r\nstatus:  'mine'\r\n", '---\r\n# Plan\nText\r\nEnd']
    const { node, client } = await wired('spec', 'plan.md', head + rest)
    const adopted = `${head}wireroom:\r\n  version: 1\r\n  id: "${node}"\r\n  status: draft\r\n${rest}`
    const { Twin } = await wireroom.build({ Twin: { kind: 'spec', path: 'plan.md' } })
    expect(read('plan.md')).toBe(adopted)
    wireroom.writeFile('copy.md', adopted)
    const { Copy } = await wireroom.build({ Copy: { kind: 'spec', path: 'copy.md' } })
    expect(read('copy.md')).toBe(adopted.replace(node, Copy))

    const editor = await openEditor(live.peer, node, 'plan.md')
    fs.mkdirSync(at('done'))
    await editor.type(editor.text.length, ' typed')
    fs.renameSync(at('plan.md'), at('done/moved.md'))
    const paths = async () =>
      (await wireroom.canvas()).nodes
        .filter(({ id }) => [node, Twin].includes(id))
        .map(({ config }) => config?.path)
    await expect.poll(paths).toEqual(['done/moved.md', 'done/moved.md'])
    expect(read('done/moved.md')).toBe(`${adopted} typed`)
    await client.call('spec_set_status', { node, status: 'done' })
    await expect.poll(() => live.statuses.get(Twin)?.summary?.state).toBe('done')
  })

  test('keeps both the typing and what a Terminal redirects into it', async () => {
    const { agent, node, client } = await wired('spec', 'slow.md', '# Plan\nFirst\nLast\n')
    wireroom.writeFile('new.md', read('slow.md').replace('Last', 'New'))
    const { Shell } = await wireroom.build({ Shell: 'terminal' })
    await wireroom.batch({ op: 'connect', a: agent, b: Shell })
    const editor = await openEditor(live.peer, node, 'slow.md')
    const type = (keys: string) => editor.type(editor.text.toString().indexOf('\nLast'), keys)

    const command = '(until [ -e go ]; do sleep 0.05; done; cat new.md) > slow.md'
    const running = client.call('terminal_run', { node: Shell, command })
    await expect.poll(() => editor.latest.unsaved).toMatch(/Another program is writing/)
    await type(' typed')
    wireroom.writeFile('go', '')
    expect(await running).toMatchObject({ exitCode: 0 })
    await expect.poll(() => read('slow.md')).toMatch(/# Plan\nFirst typed\nNew\n$/)
    await wireroom.batch({ op: 'delete', node: Shell })
  })

  test('with broken front matter names the cause, and is left as it is', async () => {
    const { node, client } = await wired('spec', 'broken.md', '# Plan\n')
    const broken = '---\na: 1\na: 2\n---\n'
    wireroom.writeFile('broken.md', broken)
    await expect.poll(() => live.statuses.get(node)?.summary?.detail).toMatch(/line 3/)
    expect(await client.call('spec_set_status', { node, status: 'done' })).toMatchObject(
      refused('invalid', /line 3/),
    )
    await expect(wireroom.build({ Again: { kind: 'spec', path: 'broken.md' } })).rejects.toThrow(/line 3/)
    expect(read('broken.md')).toBe(broken)
  })
})

describe('a Code Node', () => {
  test('allows each connector its own operations and no other', async () => {
    const { agent, node } = await wired('code', 'main.ts', 'old')
    await checkConnectors(wireroom, {
      agent,
      node,
      calls: { code_read: {}, code_write: { text: 'new' }, code_open_file: { path: 'main.ts' } },
      allows: {
        'code-read': ['code_read'],
        'code-write': ['code_write'],
        'code-read-write': ['code_read', 'code_write'],
        'code-open-file': ['code_open_file'],
        'code-full-access': ['code_read', 'code_write', 'code_open_file'],
      },
    })
    expect(read('main.ts')).toBe('new')
  })

  test('stays inside the project, under File Guardrails, and on the file that the agent means', async () => {
    const { agent, node, client } = await wired('code', 'main.ts', 'main')
    wireroom.writeFile('schema.sql', 'guarded')
    fs.symlinkSync('schema.sql', at('alias.sql'))
    fs.symlinkSync(wireroom.home, at('home'))
    const { Schema } = await wireroom.build({ Schema: { kind: 'file', path: 'schema.sql' } })
    await wireroom.batch(
      { op: 'grant', agent, node, connectors: ['code-full-access'] },
      { op: 'connect', a: agent, b: Schema },
      { op: 'guard', agent, node: Schema, on: true },
    )
    for (const path of ['../home/private', 'home/private', '.git/config', join(wireroom.home, 'private')]) {
      expect(await client.operate(node, 'code_open_file', { path })).toMatchObject(refused('forbidden'))
    }
    await client.operate(node, 'code_open_file', { path: 'alias.sql' })
    expect(await client.operate(node, 'code_read')).toMatchObject({ text: 'guarded' })
    expect(await client.operate(node, 'code_write', { text: '' })).toMatchObject(refused('guardrail'))

    await wireroom.batch({ op: 'configure', node, config: { path: 'main.ts' } })
    expect(await client.operate(node, 'code_write', { text: '' })).toMatchObject(
      refused('conflict', /now shows/),
    )
    expect([read('main.ts'), read('schema.sql')]).toEqual(['main', 'guarded'])
  })

  test('does not carry an approved write over to a file that was opened meanwhile', async () => {
    const { agent, node, client } = await wired('code', 'draft.txt', 'draft')
    wireroom.writeFile('deploy.sh', 'deploy')
    const connectors = ['code-write', 'code-open-file']
    await wireroom.batch({ op: 'grant', agent, node, connectors, askFirst: ['code-write'] })
    const writing = client.operate(node, 'code_write', { text: 'new' })
    const asked = () => live.openItems().find(({ nodes }) => nodes[0] === agent)
    await expect.poll(asked).toBeDefined()
    const { id, title } = asked()
    await client.operate(node, 'code_open_file', { path: 'deploy.sh' })
    await live.peer.call(answerInbox, { item: id, choice: 'approve' })
    expect(await writing).toMatchObject(refused('conflict', /no longer points at draft.txt/))
    expect([read('draft.txt'), read('deploy.sh')]).toEqual(['draft', 'deploy'])
    expect(title).toContain('draft.txt')
  })
})

test("going back to a Specification's earlier label brings its own heading back", async () => {
  wireroom.writeFile('0042-notes.md', '# The *real* heading\n\nText\n')
  const { Notes: node } = await wireroom.build({ Notes: { kind: 'spec', path: '0042-notes.md' } })
  const adopted = read('0042-notes.md')
  await wireroom.batch({ op: 'rename', node, label: 'Launch' })
  expect(read('0042-notes.md')).toBe(adopted.replace('The *real* heading', 'Launch'))
  await wireroom.batch({ op: 'rename', node, label: 'Notes' })
  expect(read('0042-notes.md')).toBe(adopted)
})

describe('a guarded source', () => {
  async function guarded(kind: string, path: string, content: string) {
    const { agent, node, client } = await wired(kind, path, content)
    await wireroom.batch({ op: 'guard', agent, node, on: true })
    const alerts = () => live.openItems().filter(({ nodes }) => nodes.includes(node))
    async function answer(choice: string, shown: RegExp) {
      await expect
        .poll(() =>
          alerts()
            .map(({ title, detail }) => `${title}\n${detail?.text}`)
            .join(),
        )
        .toMatch(shown)
      expect(await live.peer.call(answerInbox, { item: alerts()[0]?.id ?? '', choice })).toBeUndefined()
      await expect.poll(alerts).toEqual([])
    }
    return { agent, node, client, alerts, answer }
  }

  test('is restored without the outside changes, and with what people typed', async () => {
    const { node, client, answer } = await guarded('file', 'rules.txt', 'one\r\ntwo\r\n')
    expect(await client.call('file_write', { node, text: '' })).toMatchObject(refused('guardrail'))
    const editor = await openEditor(live.peer, node, 'rules.txt')
    fs.appendFileSync(at('rules.txt'), 'outside\r\n')
    await editor.type(0, 'typed ')
    await expect.poll(() => read('rules.txt')).toBe('typed one\r\ntwo\r\noutside\r\n')
    await answer('restore', /changed outside Wireroom\. No agent was seen working\..*\n\+outside/s)
    expect(read('rules.txt')).toBe('typed one\r\ntwo\r\n')

    fs.appendFileSync(at('rules.txt'), 'kept')
    await answer('keep', /\+kept/)
    fs.rmSync(at('rules.txt'))
    await answer('restore', /removed/)
    fs.rmSync(at('rules.txt'))
    fs.symlinkSync('secret.env', at('rules.txt'))
    await answer('restore', /\+KEY/)
    expect([read('rules.txt'), read('secret.env')]).toEqual(['typed one\r\ntwo\r\nkept', 'KEY=1\n'])
  })

  test('names the agents that were working, and no others', async () => {
    const { answer } = await guarded('file', 'watched.txt', '')
    const startsATurn = `fetch(process.env.WIREROOM_HOOK_URL, {
      method: 'POST',
      headers: { authorization: 'Bearer ' + process.env.WIREROOM_MCP_TOKEN },
      body: JSON.stringify({ hook_event_name: 'UserPromptSubmit', prompt: 'Work' }),
    }); process.stdin.resume()`
    const config = { provider: 'custom', command: process.execPath, args: ['-e', startsATurn] }
    const { Worker } = await wireroom.build({ Worker: { kind: 'agent', ...config } })
    await expect.poll(() => live.statuses.get(Worker)?.summary?.state).toBe('working')
    wireroom.writeFile('watched.txt', 'changed')
    await answer('keep', /Working at the time: Worker\.\n/)
    await wireroom.batch({ op: 'delete', node: Worker })
  })

  test("raises nothing for Wireroom's own writes, and is still watched after a move and a crash", async () => {
    const { node, answer } = await guarded('spec', 'guarded.md', '# Plan\n')
    const { ino } = fs.statSync(at('guarded.md'))
    await wireroom.batch({ op: 'rename', node, label: 'Renamed' })
    expect(fs.statSync(at('guarded.md')).ino).toBe(ino)
    const editor = await openEditor(live.peer, node, 'guarded.md')
    await editor.type(editor.text.length, 'typed\n')
    await expect.poll(() => read('guarded.md')).toContain('# Renamed\ntyped\n')
    const accepted = read('guarded.md')
    await wireroom.batch({ op: 'reveal', node })
    expect(
      (await wireroom.activity()).filter(
        (event) => event.action === 'guardrail_alert' && event.node === node,
      ),
    ).toEqual([])

    await wireroom.crash()
    fs.renameSync(at('guarded.md'), at('elsewhere.md'))
    fs.appendFileSync(at('elsewhere.md'), 'while away\n')
    await wireroom.start()
    live = await openLive(wireroom)
    await answer('restore', /elsewhere\.md was changed.*\n\+while away/s)
    expect(read('elsewhere.md')).toBe(accepted)
  })
})
