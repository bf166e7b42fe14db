import { existsSync, mkdirSync, rmdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type LiveClient, openLive } from '../support/live-client.ts'
import { needs } from '../support/needs.ts'
import { ScreenClient } from '../support/screen-client.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

let wireroom: Wireroom
let live: LiveClient

beforeAll(async () => {
  wireroom = await startWireroom({
    files: { 'sql/check é.sql': 'select 6 * 7;', 'other.sql': 'select 1;' },
    prepare(wireroom) {
      const rc = `alias greet='echo hello from rc'\n`
      // Like a theme, each of these rebuilds its prompt every time, and prints while doing so.
      wireroom.writeFile(
        '../home/.bashrc',
        `${rc}PROMPT_COMMAND='PS1="\\[\\e[32m\\]$?\\[\\e[m\\] $ "; echo theme'`,
      )
      wireroom.writeFile('../home/.zshenv', 'ZDOTDIR=$HOME/zsh')
      wireroom.writeFile('../home/zsh/.zshrc', `${rc}precmd() { PS1='%? %% '; RPROMPT=right; echo theme }`)
    },
  })
  live = await openLive(wireroom)
})
afterAll(async () => {
  live.close()
  await wireroom.dispose()
})

async function openTerminal(shell: string) {
  const { Builder, Shell: node } = await wireroom.build(
    { Builder: 'agent', Shell: { kind: 'terminal', shell } },
    'Builder - Shell',
  )
  const agent = await wireroom.actAs(Builder)
  const call = (tool: string, args = {}) => agent.call(`terminal_${tool}`, { node, ...args })
  const run = (command: string, timeoutSeconds?: number) => call('run', { command, timeoutSeconds })
  const summary = () => live.statuses.get(node)?.summary
  return { Builder, node, agent, call, run, summary }
}

for (const shell of ['bash', 'zsh']) {
  describe.runIf(needs(shell))(shell, () => {
    test('`set -e` ends a command at its first failure, and never the shell or its jobs', async () => {
      const { run } = await openTerminal(shell)
      await run('sleep 600 & JOB=$!')
      const cases: [command: string, output: string | RegExp, exitCode: number][] = [
        ['set -euo pipefail', '', 0],
        ['false', '', 1],
        ["set -e\ncd sql\nexport KEPT='a b'\necho one\n(exit 3)\necho two", 'one\n', 3],
        ['echo $KEPT; basename $PWD', 'a b\nsql\n', 0],
        ['set -o errexit -u; echo $MISSING; echo two', /MISSING: [\w ]+\n$/, 1],
        ['set -e; export KEPT=c; cd ..', '', 0],
        ['echo $KEPT; basename $PWD', 'c\nproject\n', 0],
        [`printf 'set %s\\n' -e > ~/strict.sh; . ~/strict.sh`, '', 0],
        ['false', '', 1],
        ['kill -0 $JOB', '', 0],
      ]
      for (const [command, output, exitCode] of cases) {
        const expected = typeof output === 'string' ? output : expect.stringMatching(output)
        expect(await run(command), command).toMatchObject({ output: expected, exitCode })
      }
    })

    test('nor does a file that is sourced, or an `exit` on the way, and what they define lasts', async () => {
      const { run, call } = await openTerminal(shell)
      wireroom.writeFile(
        '../home/activate',
        [
          'export ADDED="a\n\'b" PATH=/added:$PATH; readonly PLAIN=plain; unset GONE; PS1="(env) $PS1"',
          'typeset -a LIST=(one "t wo"); typeset -A MAP; MAP[key]=value',
          'alias hi="echo hi"; unalias greet; deactivate() { unset ADDED; echo off; }; unset -f old',
        ].join('\n'),
      )
      await run('sleep 600 & JOB=$!; export GONE=1; old() { :; }')
      const file = (text: string) => `printf '${text}\\n' > ~/file.sh; `
      const cases: [command: string, output: string | RegExp, exitCode: number][] = [
        [`${file('set \\055e\\nEARLY=1\\nfalse\\necho late')}source ~/file.sh`, '', 1],
        [`${file('set \\055eu\\ntrap "echo bye" EXIT\\necho $MISSING')}. ~/file.sh`, /MISSING/, 1],
        [`${file('echo early\\nexit 4')}cd . && . ~/file.sh; echo late`, 'early\n', 4],
        [`${file('exec echo replaced')}if . ~/file.sh; then :; fi`, 'replaced\n', 0],
        [`${file('exit 5')}eval "$(cat ~/file.sh)"`, '', 5],
        ['cd absent 2>&- || exit 6; echo late', /^(?!.*late)/s, 6],
        ['if true; then\n  exit 7\nfi', '', 7],
        ['true && exec echo replaced', 'replaced\n', 0],
        ['set -x; source ~/activate', /^(?!.*__wireroom_(code|save))/s, 0],
        [`echo "$ADDED" $PLAIN $EARLY \${GONE-gone} \${PATH%%:*}`, "a\n'b plain 1 gone /added\n", 0],
        [`printf "%s," "\${LIST[@]}" "\${MAP[key]}"; hi; deactivate`, 'one,t wo,value,hi\noff\n', 0],
        ['type greet old >/dev/null 2>&1', '', 1],
        ['echo $?; . /dev/null; kill -0 $JOB', '1\n', 0],
      ]
      for (const [command, output, exitCode] of cases) {
        const expected = typeof output === 'string' ? output : expect.stringMatching(output)
        expect(await run(command), command).toMatchObject({ output: expected, exitCode })
      }

      const serving = run('. /dev/null; SERVED=yes; sh -c "echo ready$((6 * 7)); exec sleep 600"')
      await expect.poll(async () => (await call('read')).text).toContain('ready42')
      await call('interrupt')
      expect((await serving).exitCode).toBe(130)
      expect((await run('echo $SERVED')).output).toBe('yes\n')
    })

    test("a command gives exactly its own output and exit code, in the user's own shell", async () => {
      const { run, agent, call, node } = await openTerminal(shell)
      const cases: [command: string, output: string, exitCode?: number][] = [
        ['greet', 'hello from rc\n'],
        ['printf abc', 'abc'],
        ['true', ''],
        ['echo oops >&2; (exit 42)', 'oops\n', 42],
        ['echo $?', '42\n'],
        ['! test a != a && echo a#b # c', 'a#b\n'],
        ['! test a != b', '', 1],
        ['echo "hi!!" done!', 'hi!! done!\n'],
        ['cd sql\nKEPT=yes # a comment\n\nls | cat\nfalse\n', 'check é.sql\n', 1],
        ['echo $KEPT; basename $PWD', 'yes\nsql\n'],
        ["cat <<'END'\r\n\tit's \\ $HOME\r\nEND", "\tit's \\ $HOME\n"],
        ['echo 한글 é 🙂', '한글 é 🙂\n'],
        ['printf "%0900d  \\n" 7', `${'7'.padStart(900, '0')}  \n`],
        [`echo ${'long'.repeat(2500)} | wc -c | tr -d ' '`, '10001\n'],
        [String.raw`printf '\033[31mred\033[m\n10%%\r100%%\n'`, 'red\n100%\n'],
        [
          String.raw`echo before; printf '\033[2J\033[H\033]133;D;0\a'; echo after; false`,
          'before\nafter\n',
          1,
        ],
        ['env | grep -c -e WIREROOM_SHELL -e 133\\;', '0\n', 1],
      ]
      for (const [command, output, exitCode = 0] of cases) {
        expect(await run(command), command).toEqual({ output, exitCode })
      }

      expect((await run('echo "open')).error.code).toBe('invalid')
      expect((await run('  ')).error.code).toBe('invalid')
      const broken = await run('echo )')
      expect(broken.output).toMatch(/^\w+: (syntax|parse) error/)
      expect(broken.exitCode).toBeGreaterThan(0)

      // Longer than the scrollback, and than a page.
      let page = await run('seq 20000')
      let { output } = page
      while (page.truncated) {
        page = await agent.call('wait', { handle: page.handle })
        output += page.output
      }
      expect(output).toBe(Array.from({ length: 20_000 }, (_, index) => `${index + 1}\n`).join(''))
      expect((await call('read', { view: 'tail', lines: 5 })).text).toMatch(/^\d+\n[\s\S]*20000\n/)

      await run(`source ${shell === 'bash' ? '~/.bashrc' : '$ZDOTDIR/.zshrc'}`)
      expect((await run('(exit 7)')).exitCode).toBe(7)

      const last = await run('seq 3000; exit 3')
      expect(last).toMatchObject({ exitCode: 3, output: expect.stringContaining('2999\n3000\n') })
      expect((await run('true')).error.code).toBe('unavailable')
      await wireroom.api(`POST W/nodes/${node}/start`, {})
      expect(await run('echo back')).toEqual({ output: 'back\n', exitCode: 0 })
    })

    test('people have priority, and an agent drives only what it started', async () => {
      const { run, call, agent, node, summary } = await openTerminal(shell)
      const person = new ScreenClient(live, node)
      await run('true')
      await expect.poll(() => person.marks).toEqual(['Builder'])

      await person.type('echo half')
      for (const refused of [run('ls'), call('input', { text: 'x' }), call('interrupt')]) {
        expect((await refused).error).toMatchObject({
          code: 'busy',
          message: expect.stringMatching(/half-written/),
        })
      }
      await person.type('\x01')
      expect((await run('ls')).error.code).toBe('busy')
      await person.type('\x0b')
      expect((await run('echo erased')).output).toBe('erased\n')

      await person.type('echo "two\r')
      expect((await run('ls')).error.code).toBe('busy')
      await expect.poll(() => person.text()).toMatch(/>$/)
      await person.type('\x03')
      // A shell discards what it reads before it has handled the signal.
      await expect.poll(() => person.text()).toMatch(/\n\d+ [$%].*$/)
      await person.type('cat -u\r')
      await expect.poll(summary).toMatchObject({ state: 'running', detail: 'cat -u' })
      for (const refused of [run('ls'), call('input', { text: 'x' }), call('interrupt')]) {
        expect((await refused).error).toMatchObject({
          code: 'busy',
          message: expect.stringMatching(/cat -u/),
        })
      }
      await person.type('\x03')
      await expect.poll(summary).toMatchObject({ state: 'idle' })

      const asking = await run('echo ready; head -n 1 | tr a-z A-Z', 0.2)
      expect(asking.pending).toBe(true)
      expect((await run('ls')).error.code).toBe('busy')
      await expect.poll(() => person.text()).toMatch(/^ready$/m)
      await call('input', { text: 'yes', keys: ['enter'] })
      expect(await agent.call('wait', { handle: asking.handle })).toEqual({
        output: 'ready\nyes\nYES\n',
        exitCode: 0,
      })

      const sleeping = await run('echo asleep; sleep 600', 0.2)
      await expect.poll(() => person.text()).toMatch(/^asleep$/m)
      await call('interrupt')
      expect((await agent.call('wait', { handle: sleeping.handle })).exitCode).toBe(130)

      // Like SSH, this is a shell that sends no marks.
      const inner = await run('PS1="far$ " sh', 0.2)
      await expect.poll(() => person.text()).toMatch(/^far\$$/m)
      expect(await run('echo inside')).toEqual({
        output: 'inside\n',
        exitCode: null,
        note: expect.stringMatching(/No exit code can be observed/),
      })
      await call('input', { text: 'exit 5\n' })
      expect((await agent.call('wait', { handle: inner.handle })).exitCode).toBe(5)
    })
  })
}

test('a shell with no integration runs commands, and says that it has no exit code', async () => {
  const { run, node, summary } = await openTerminal('sh')
  expect(await run('echo one; sleep 1; echo two')).toMatchObject({ output: 'one\ntwo\n', exitCode: null })
  await new ScreenClient(live, node).type('sleep 600\r')
  await expect.poll(summary).toMatchObject({ state: 'running', detail: 'sleep' })
  expect((await run('ls')).error.code).toBe('busy')
})

test('a Guardrail leaves reading, and cutting the wire ends a call in flight and its command', async () => {
  const { run, call, Builder, node, summary } = await openTerminal('bash')
  await run('echo seen')
  await wireroom.batch({ op: 'guard', agent: Builder, node, on: true })
  for (const refused of [run('touch made'), call('input', { text: 'touch made\n' }), call('interrupt')]) {
    expect((await refused).error.code).toBe('guardrail')
  }
  expect((await call('read', { view: 'screen' })).text).toMatch(/^seen$/m)
  expect(existsSync(join(wireroom.project, 'made'))).toBe(false)

  await wireroom.batch({ op: 'guard', agent: Builder, node, on: false })
  const flying = run('sleep 600; touch made')
  await expect.poll(summary).toMatchObject({ state: 'running' })
  await wireroom.batch({ op: 'disconnect', a: Builder, b: node })
  expect((await flying).error.code).toBe('unreachable')
  await expect.poll(summary).toMatchObject({ state: 'idle' })
  expect(existsSync(join(wireroom.project, 'made'))).toBe(false)

  // A command that a person has typed into is left to them.
  await wireroom.batch({ op: 'connect', a: Builder, b: node })
  const shared = run('sed s/^/got-/')
  await expect.poll(summary).toMatchObject({ state: 'running' })
  const screen = new ScreenClient(live, node)
  await screen.type('one\r')
  await wireroom.batch({ op: 'disconnect', a: Builder, b: node })
  expect((await shared).error.code).toBe('unreachable')
  await screen.type('two\r')
  await expect.poll(() => screen.text()).toMatch(/^got-two$/m)
})

test.runIf(process.platform === 'linux' && needs('zsh'))(
  "a cut kills a command that ignores Ctrl+C, and never the shell or a person's job",
  async () => {
    const deaf = `sh -c 'trap "" INT; echo "deaf $$"; while read line; do echo "got $line"; done'`
    async function open(shell: string) {
      const terminal = await openTerminal(shell)
      await terminal.run('true')
      const screen = new ScreenClient(live, terminal.node)
      const shows = (text: RegExp) => expect.poll(() => screen.text()).toMatch(text)
      async function runAndCut(command: string, started: RegExp) {
        const flying = terminal.run(command)
        await shows(started)
        await wireroom.batch({ op: 'disconnect', a: terminal.Builder, b: terminal.node })
        expect((await flying).error.code).toBe('unreachable')
      }
      return { ...terminal, screen, shows, runAndCut }
    }
    const [resumed, builtIn, takenOver, ...killed] = await Promise.all(
      ['bash', 'bash', 'bash', 'bash', 'zsh'].map(open),
    )

    await resumed.screen.type(`${deaf}\r`)
    await resumed.shows(/deaf \d+/)
    await resumed.screen.type('\x1a')
    await expect.poll(async () => (await resumed.run('true')).exitCode).toBe(0)
    await resumed.runAndCut('fg', /\$ fg\nsh -c/)
    await builtIn.runAndCut(deaf.slice("sh -c '".length, -1), /deaf \d+/)
    await takenOver.runAndCut(deaf, /deaf \d+/)
    await takenOver.screen.type('mine\r')
    for (const { runAndCut } of killed) await runAndCut(`${deaf}; touch rest`, /deaf \d+/)

    for (const { screen, shows, summary } of killed) {
      await expect.poll(summary).toMatchObject({ state: 'idle' })
      await screen.type('greet\r')
      await shows(/^hello from rc$/m)
    }
    expect(existsSync(join(wireroom.project, 'rest'))).toBe(false)
    // These were cut first, so their time has run out too.
    for (const { screen, shows } of [resumed, builtIn, takenOver]) {
      await screen.type('on\r')
      await shows(/got on$/m)
    }
  },
)

test.runIf(needs('sqlite3'))(
  'a wired File is a variable from the start, and a change awaits a restart',
  async () => {
    symlinkSync('sql/check é.sql', join(wireroom.project, 'link.sql'))
    const { refs } = await wireroom.batch(
      { op: 'create', ref: 'agent', kind: 'agent', label: 'Builder', config: { provider: 'external' } },
      { op: 'create', ref: 'node', kind: 'terminal', label: 'Shell' },
      { op: 'create', ref: 'file', kind: 'file', label: 'Check', config: { path: 'link.sql' } },
      { op: 'connect', a: '$agent', b: '$node' },
      { op: 'connect', a: '$file', b: '$node', env: 'CHECK_SQL' },
    )
    const { node = '', file } = refs
    const agent = await wireroom.actAs(refs.agent ?? '')
    const run = async (command: string) => (await agent.call('terminal_run', { node, command })).output
    const pending = () => live.statuses.get(node)?.restartPending
    expect(await run('sqlite3 app.db < "$CHECK_SQL"')).toBe('42\n')
    expect(await run('echo "$CHECK_SQL"')).toBe(`${wireroom.project}/sql/check é.sql\n`)
    expect(pending()).toBeUndefined()

    await wireroom.batch({ op: 'configure', node: file, config: { path: 'other.sql' } })
    await expect.poll(pending).toBe('$CHECK_SQL changed')
    await wireroom.batch({ op: 'set_env', a: file, b: node, env: 'OTHER' })
    await expect.poll(pending).toBe('$CHECK_SQL and $OTHER changed')
    await wireroom.api(`POST W/nodes/${node}/restart`, {})
    expect(await run('echo "[$CHECK_SQL] $OTHER"')).toBe(`[] ${wireroom.project}/other.sql\n`)
    expect(pending()).toBeUndefined()
  },
)

test.runIf(needs('zsh'))(
  'a shell comes back where it was, and otherwise in its configured folder',
  async () => {
    const odd = join(wireroom.project, 'a; é $folder')
    const doomed = join(wireroom.project, 'doomed')
    for (const folder of [odd, doomed]) mkdirSync(folder)
    const openIn = async (shell: string, folder: string, expected: string) => {
      const terminal = await openTerminal(shell)
      await terminal.run(`cd '${folder}'`)
      // The folder is reported with the prompt, which this waits for.
      await terminal.run('true')
      return { ...terminal, expected }
    }
    const terminals = await Promise.all([
      openIn('bash', odd, odd),
      openIn('zsh', odd, odd),
      openIn('bash', doomed, wireroom.project),
    ])
    const moved = await openIn('bash', odd, join(wireroom.project, 'sql'))
    await wireroom.batch({ op: 'configure', node: moved.node, config: { cwd: 'sql' } })

    live.close()
    await wireroom.stop()
    rmdirSync(doomed)
    await wireroom.start()
    live = await openLive(wireroom)
    for (const { node, agent, expected } of [...terminals, moved]) {
      const back = await wireroom.reconnect(agent)
      const folder = async () => (await back.call('terminal_run', { node, command: 'pwd' })).output
      expect(await folder()).toBe(`${expected}\n`)
      if (expected !== odd) continue
      await wireroom.api(`POST W/nodes/${node}/restart`, {})
      expect(await folder()).toBe(`${wireroom.project}\n`)
    }
  },
)
