import * as fs from 'node:fs'
import { dirname, join } from 'node:path'
import { answerInbox, createFile, findFiles, uploadChunk, watchFolder } from '@wireroom/protocol'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { git, makeRepository, worktreeFolder } from '../support/git.ts'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { openEditor } from '../support/open-file.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
let live: LiveClient
beforeAll(async () => {
  const files = { 'cart.ts': 'one\ntwo\n', 'rules.md': 'Be kind.\n', 'docs/plan.md': '# Plan\n' }
  wireroom = await startWireroom({ files, prepare: makeRepository })
  live = await openLive(wireroom)
})
afterAll(async () => {
  live.close()
  await wireroom.dispose()
})

const main = undefined
const at = (worktree: string | undefined, path: string) =>
  join(worktree ? worktreeFolder(wireroom.project, worktree) : wireroom.project, path)
const read = (worktree: string | undefined, path: string) => fs.readFileSync(at(worktree, path), 'utf8')
const refused = (code: string, message = /./) => ({
  error: { code, message: expect.stringMatching(message) },
})
const move = (node: string, worktree: string | null) =>
  wireroom.batch({ op: 'configure', node, config: { worktree } })

/** An agent in a worktree that may not be made yet, wired to one Node. That is in the same one, unless it says not. */
async function wired(
  worktree: string,
  sketch: { kind: string } & Record<string, unknown>,
  connector?: string,
) {
  const nodes = { Builder: { kind: 'agent', worktree }, Source: { worktree, ...sketch } }
  const { Builder: agent, Source: node } = await wireroom.build(nodes, 'Builder - Source')
  if (connector) await wireroom.batch({ op: 'grant', agent, node, connectors: [connector] })
  return { agent, node, client: await wireroom.actAs(agent) }
}

describe('a Node in a worktree', () => {
  test("is that worktree's file for tools, editors and pickers", async () => {
    const worktree = 'files'
    const { node, client } = await wired(worktree, { kind: 'file', path: 'cart.ts' })
    const editor = await openEditor(live.peer, node, 'cart.ts')
    const text = 'one\nthree\n'
    expect(await client.call('file_write', { node, text })).toEqual({ path: 'cart.ts', merged: false })
    fs.appendFileSync(at(worktree, 'cart.ts'), 'four\n')
    await expect.poll(() => editor.text.toString()).toBe(`${text}four\n`)
    await editor.type(0, 'typed ')
    await expect.poll(() => read(worktree, 'cart.ts')).toBe(`typed ${text}four\n`)

    await live.peer.call(createFile, { path: 'new.ts', worktree })
    const upload = { upload: 'a', name: 'a.txt', size: 1, offset: 0, bytes: new Uint8Array([65]), worktree }
    expect(await live.peer.call(uploadChunk, upload)).toMatchObject({
      absolute: at(worktree, 'uploads/a.txt'),
    })
    expect(await live.peer.call(findFiles, { query: 'new', worktree })).toMatchObject([{ path: 'new.ts' }])
    expect(await live.peer.call(findFiles, { query: 'new' })).toEqual([])
    const listing = await new Promise((send) => live.peer.watch(watchFolder, { path: '.', worktree }, send))
    expect(JSON.stringify(listing)).toContain('new.ts')
    expect(git(wireroom.project, 'status', '--porcelain')).toBe('')
    expect(await live.peer.call(findFiles, { query: '', worktree: 'unnamed' })).toMatchObject({
      code: 'not_found',
    })

    // What the agent read of one copy is no base for a write to the other.
    await move(node, null)
    expect(await client.call('file_write', { node, text })).toMatchObject(
      refused('conflict', /no longer.*"files"/),
    )
    expect(read(main, 'cart.ts')).toBe('one\ntwo\n')
  })

  test('opens code and a SQLite file there', async () => {
    const code = await wired('tools', { kind: 'code', path: 'cart.ts' }, 'code-full-access')
    await code.client.operate(code.node, 'code_write', { text: 'mine' })
    fs.writeFileSync(at('tools', 'only-here.ts'), 'here')
    await code.client.operate(code.node, 'code_open_file', { path: 'only-here.ts' })
    expect(await code.client.operate(code.node, 'code_read')).toEqual({ path: 'only-here.ts', text: 'here' })

    const db = await wired('tools', { kind: 'database', engine: 'sqlite', path: 'app.db' }, 'db-full-access')
    await db.client.operate(db.node, 'db_run_query', { sql: 'CREATE TABLE carts (id)' })
    expect([read('tools', 'cart.ts'), fs.existsSync(at('tools', 'app.db'))]).toEqual(['mine', true])
    expect(git(wireroom.project, 'status', '--porcelain')).toBe('')
  })

  test("gives a Terminal's variable the path there", async () => {
    const worktree = 'variables'
    const { agent, node, client } = await wired(worktree, { kind: 'file', path: 'cart.ts' })
    const { refs } = await wireroom.batch(
      { op: 'create', ref: 'shell', kind: 'terminal', label: 'Shell', config: { worktree } },
      { op: 'connect', a: agent, b: '$shell' },
      { op: 'connect', a: node, b: '$shell', env: 'CART' },
    )
    const ran = await client.finish(
      client.call('terminal_run', { node: refs.shell, command: 'echo "$CART"' }),
    )
    expect(ran.output).toContain(at(worktree, 'cart.ts'))
  })
})

describe('an agent in a worktree, wired to the main checkout', () => {
  test('commits and writes code only once the Node has moved', async () => {
    const { node, client } = await wired('ticket', { kind: 'git', worktree: main }, 'git-full-access')
    const code = await wired('ticket', { kind: 'code', path: 'cart.ts', worktree: main }, 'code-full-access')
    const tip = git(wireroom.project, 'rev-parse', 'main')
    wireroom.writeFile('half-done.txt', 'somebody else')
    const astray = refused(
      'forbidden',
      /is in the main checkout.*worktree "ticket".*move it to your worktree/,
    )

    expect(await client.operate(node, 'git_commit', { message: 'Ticket' })).toMatchObject(astray)
    expect(await client.operate(node, 'git_stage', { paths: ['.'] })).toMatchObject(astray)
    expect(await client.operate(node, 'git_branch', { name: 'other' })).toMatchObject(astray)
    expect(await code.client.operate(code.node, 'code_write', { text: '' })).toMatchObject(astray)
    expect(await client.operate(node, 'git_status')).toMatchObject({
      branch: 'main',
      checkout: expect.stringContaining('main checkout'),
    })

    await move(node, 'ticket')
    await client.operate(node, 'git_status')
    fs.writeFileSync(at('ticket', 'ticket.txt'), 'done')
    expect(await client.operate(node, 'git_commit', { message: 'Ticket' })).not.toHaveProperty('error')
    expect(git(wireroom.project, 'log', '-1', '--format=%s', 'wireroom/ticket')).toBe('Ticket')
    expect(git(wireroom.project, 'rev-parse', 'main')).toBe(tip)
    fs.rmSync(at(main, 'half-done.txt'))
  })

  test('shares a File there, and is told so', async () => {
    wireroom.writeFile('shared.md', 'Old')
    const { node, client } = await wired('ticket', { kind: 'file', path: 'shared.md', worktree: main })
    const { checkout } = await client.call('file_write', { node, text: 'New' })
    expect([read(main, 'shared.md'), checkout]).toEqual([
      'New',
      expect.stringContaining('in the main checkout'),
    ])
  })
})

describe('a Specification', () => {
  const create = (worktree: string, label: string, config = {}) => ({
    op: 'create',
    ref: 'spec',
    kind: 'spec',
    label,
    config: { worktree, ...config },
  })

  test('is written once its worktree is made, and is there in the main checkout after the merge', async () => {
    const dry = { ops: [create('export', 'Export')], dryRun: true }
    await wireroom.api('POST W/batch', dry)
    expect((await wireroom.api('GET W/worktrees')).worktrees).not.toContainEqual(
      expect.objectContaining({ name: 'export' }),
    )

    const { agent, node, client } = await wired('export', { kind: 'spec', body: '# Export\n' })
    const path = 'docs/source.md'
    expect(await client.call('spec_read', { node })).toEqual({
      path,
      status: 'draft',
      outputs: [],
      text: '# Export\n',
    })
    await client.call('spec_set_status', { node, status: 'done' })
    await wireroom.batch({ op: 'rename', node, label: 'Export to CSV' })
    expect(read('export', path)).toMatch(/status: done.*# Export to CSV/s)
    expect(fs.existsSync(at(main, path))).toBe(false)
    expect(fs.readdirSync(dirname(at('export', '.'))).filter((name) => name.includes('~'))).toEqual([])

    const { version } = await wireroom.api(`GET W/nodes/${agent}/review`)
    await wireroom.api(`POST W/nodes/${agent}/review/merge`, {
      version,
      uncommitted: 'commit',
      message: 'Export',
    })
    await move(agent, null)
    await wireroom.api('POST W/worktrees/export/remove', {})
    expect(await client.call('spec_read', { node })).toMatchObject({ path, status: 'done' })
    expect(live.statuses.get(node)?.summary?.label).toBe('Done')
  })

  test('takes a name that no other checkout has, and adopts a file in a worktree that is yet to be made', async () => {
    const paths = []
    for (const worktree of ['first', 'second']) {
      paths.push((await wireroom.batch(create(worktree, 'Plan'))).nodes[0]?.config?.path)
    }
    expect(paths).toEqual(['docs/plan-2.md', 'docs/plan-3.md'])

    const { node, client } = await wired('third', { kind: 'spec', path: 'docs/plan.md' })
    expect(await client.call('spec_read', { node })).toMatchObject({ text: '# Plan\n' })
    expect([read('third', 'docs/plan.md'), read(main, 'docs/plan.md')]).toEqual([
      expect.stringContaining(node),
      '# Plan\n',
    ])
  })

  test("leaves alone a file of its name on the worktree's branch", async () => {
    await wireroom.api('POST W/worktrees', { name: 'earlier' })
    fs.writeFileSync(at('earlier', 'docs/notes.md'), 'Earlier work')
    git(at('earlier', '.'), 'add', '.')
    git(at('earlier', '.'), 'commit', '--message=Take notes')
    await wireroom.api('POST W/worktrees/earlier/remove', {})

    const { refs } = await wireroom.batch(create('earlier', 'Notes'))
    const pathNow = async () =>
      (await wireroom.canvas()).nodes.find(({ id }) => id === refs.spec)?.config?.path
    await expect.poll(pathNow).toBe('docs/notes-2.md')
    expect(read('earlier', 'docs/notes.md')).toBe('Earlier work')
    expect(read('earlier', 'docs/notes-2.md')).toContain('# Notes')
  })

  test('that git does not track goes with its Node, and comes back with it', async () => {
    const path = 'docs/draft.md'
    const { node } = await wired('carried', { kind: 'spec', worktree: main, path, body: 'Draft' })
    await expect.poll(() => live.statuses.get(node)?.summary?.label).toBe('Draft')
    await move(node, 'carried')
    await expect.poll(() => fs.existsSync(at(main, path))).toBe(false)
    expect(read('carried', path)).toContain('Draft')
    await move(node, null)
    await expect.poll(() => fs.existsSync(at('carried', path))).toBe(false)
    expect(read(main, path)).toContain('Draft')
  })
})

describe('a Guardrail', () => {
  async function guarded(worktree: string, sketch: Parameters<typeof wired>[1]) {
    await wireroom.api('POST W/worktrees', { name: worktree })
    const { agent, node } = await wired(worktree, sketch)
    await wireroom.batch({ op: 'guard', agent, node, on: true })
    const alerts = () => live.openItems().filter(({ nodes }) => nodes.includes(node))
    async function restore(title: RegExp) {
      await expect.poll(() => alerts().map((item) => item.title)).toEqual([expect.stringMatching(title)])
      const [{ id = '', detail } = {}] = alerts()
      await live.peer.call(answerInbox, { item: id, choice: 'restore' })
      await expect.poll(alerts).toEqual([])
      return detail?.text
    }
    return { node, alerts, restore }
  }

  test("watches the copy in the agent's worktree, which may catch up with its original", async () => {
    const { node, alerts, restore } = await guarded('copy', {
      kind: 'file',
      path: 'rules.md',
      worktree: main,
    })
    const copy = at('copy', 'rules.md')
    const inodes = () => [copy, at(main, 'rules.md')].map((path) => fs.statSync(path).ino)
    const before = inodes()
    fs.writeFileSync(copy, 'Anything goes, at any length.\n')
    await restore(/rules\.md in the worktree "copy" was changed/)
    expect(read('copy', 'rules.md')).toBe('Be kind.\n')

    await (await openEditor(live.peer, node, 'rules.md')).type(0, 'Please. ')
    await expect.poll(() => read(main, 'rules.md')).toBe('Please. Be kind.\n')
    // A sandbox's read-only mount lasts as long as the inode does.
    expect(inodes()).toEqual(before)

    fs.writeFileSync(copy, 'Rude.\n')
    await expect.poll(alerts).toHaveLength(1)
    fs.writeFileSync(copy, read(main, 'rules.md'))
    await expect.poll(alerts).toEqual([])
  })

  test("on a worktree's file stops the agent's own edit tool there, and the agent is told each checkout", async () => {
    const worktree = 'hooked'
    const script = `const hook = (body) => fetch(process.env.WIREROOM_HOOK_URL, {
      method: 'POST',
      headers: { authorization: 'Bearer ' + process.env.WIREROOM_MCP_TOKEN },
      body: JSON.stringify(body),
    }).then((answer) => answer.text())
    const edit = (file_path) => hook({ hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path } })
    Promise.all([edit('rules.md'), edit('cart.ts'), hook({ hook_event_name: 'UserPromptSubmit', prompt: 'Work' })])
      .then((answers) => require('fs').writeFileSync('answers.json', JSON.stringify(answers)))
    process.stdin.resume()`
    const config = { provider: 'custom', command: process.execPath, args: ['-e', script], worktree }
    const { refs } = await wireroom.batch(
      { op: 'create', ref: 'agent', kind: 'agent', label: 'Hooked', config },
      { op: 'create', ref: 'rules', kind: 'file', label: 'Rules', config: { path: 'rules.md', worktree } },
      { op: 'create', ref: 'git', kind: 'git', label: 'Repo' },
      { op: 'connect', a: '$agent', b: '$rules' },
      { op: 'connect', a: '$agent', b: '$git' },
      { op: 'guard', agent: '$agent', node: '$rules', on: true },
    )
    await expect
      .poll(() => JSON.parse(read(worktree, 'answers.json')))
      .toEqual([
        expect.stringContaining('file_read_only'),
        '{}',
        expect.stringMatching(/Repo.*In the main checkout, which is not yours/),
      ])
    await wireroom.batch({ op: 'delete', node: refs.agent })
  })

  test('on a file that does not exist has its creation undone, unless a person made it', async () => {
    const path = 'config/new.env'
    const { restore } = await guarded('absent', { kind: 'file', path })
    const file = at('absent', path)
    fs.mkdirSync(dirname(file))
    fs.writeFileSync(file, 'PLANTED=1\n')
    expect(await restore(/new\.env in the worktree "absent" was created/)).toContain('+PLANTED=1')
    expect(fs.existsSync(file)).toBe(false)

    const secret = join(wireroom.home, 'secret')
    fs.writeFileSync(secret, 'SECRET')
    fs.symlinkSync(secret, file)
    expect(await restore(/was created/)).not.toContain('SECRET')
    expect([fs.existsSync(file), fs.existsSync(secret)]).toEqual([false, true])

    await live.peer.call(createFile, { path, worktree: 'absent' })
    fs.writeFileSync(file, 'LATER=1\n')
    await restore(/was changed/)
    expect(read('absent', path)).toBe('')
  })
})
