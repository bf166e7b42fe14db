import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import {
  ContainerEngine,
  enginePrograms,
  idleAfter,
  registryLogin,
  testImage,
} from '../support/container-engine.ts'
import { makeRepository, worktreeFolder } from '../support/git.ts'
import { needs } from '../support/needs.ts'
import { startWireroom, type Wireroom } from '../support/wireroom.ts'

describe.runIf(needs(...enginePrograms, 'docker-compose', 'docker-registry'))(
  'Compose and the checkout',
  () => {
    let engine: ContainerEngine
    let wireroom: Wireroom
    let outside: string
    let call: Awaited<ReturnType<typeof addDocker>>

    beforeAll(async () => {
      engine = await (await ContainerEngine.create()).start()
      wireroom = await startWireroom({
        env: { RUNNER_TOKEN: 'of-the-runner', PATH: `${process.env.PATH}:${engine.folder}` },
        prepare: makeRepository,
      })
      outside = join(wireroom.root, 'outside')
      mkdirSync(outside)
      call = await addDocker()
    }, 120_000)
    afterAll(async () => {
      await wireroom.dispose()
      await engine.dispose()
    }, 120_000)

    async function addDocker(config = {}, Rules?: object) {
      const Engine = { kind: 'docker', socket: engine.socket, ...config }
      const ids = await wireroom.build({ Builder: 'agent', Engine }, 'Builder - Engine')
      await wireroom.batch({
        op: 'grant',
        agent: ids.Builder,
        node: ids.Engine,
        connectors: ['docker-full-access'],
      })
      if (Rules) {
        const { Rules: node } = await wireroom.build({ Rules })
        await wireroom.batch(
          { op: 'connect', a: ids.Builder, b: node },
          { op: 'guard', agent: ids.Builder, node, on: true },
        )
      }
      const agent = await wireroom.actAs(ids.Builder)
      return (operation, args = {}) => agent.finish(agent.operate(ids.Engine, `docker_${operation}`, args))
    }
    /** Its one service runs `line`, and then waits. */
    function write(line: string, settings: object, folder = wireroom.project) {
      const web = {
        image: testImage,
        network_mode: 'none',
        command: ['sh', '-c', idleAfter(line)],
        ...settings,
      }
      writeFileSync(join(folder, 'compose.yaml'), JSON.stringify({ services: { web } }))
    }
    const up = () => call('compose', { action: 'up' })
    const read = (...path: string[]) => existsSync(join(...path)) && readFileSync(join(...path), 'utf8')
    const items = async () =>
      (await wireroom.api('GET W/inbox')).items.filter(({ type }) => type === 'compose')
    async function question() {
      await expect.poll(items).toHaveLength(1)
      const [{ id, detail }] = await items()
      const answer = (choice: string, token?: string) =>
        wireroom.request(`POST W/inbox/${id}/answer`, { choice }, token)
      return { text: detail.text, answer }
    }

    test("a worktree's file runs there unasked, with its .env and none of the runner's variables", async () => {
      await wireroom.api('POST W/worktrees', { name: 'ticket' })
      const folder = worktreeFolder(wireroom.project, 'ticket')
      writeFileSync(join(folder, '.env'), 'WORD=mine\nSTAGE=test\n')
      writeFileSync(join(folder, '.env.test'), 'MORE=more\n')
      const settings = {
        volumes: ['.:/app'],
        env_file: '.env.$STAGE',
        environment: ['RUNNER_TOKEN', 'COPY=$RUNNER_TOKEN', 'WORD=$WORD'],
      }
      write('echo "$$RUNNER_TOKEN,$$COPY,$$WORD,$$MORE" > /app/seen', settings, folder)
      const there = await addDocker({ worktree: 'ticket' })
      expect(await there('compose', { action: 'up' })).toMatchObject({ exitCode: 0 })
      await expect.poll(() => read(folder, 'seen')).toBe(',,mine,more\n')
      expect(await engine.podman('ps', '--format={{.Names}}')).toMatch(/^project-ticket.web.1$/)
    })

    test("a mount of the checkout leaves git's folder, the hooks and guarded files read-only", async () => {
      for (const path of ['.husky/pre-commit', 'docs/rules/$1.md', 'docs/free.md'])
        wireroom.writeFile(path, 'kept\n')
      execFileSync('git', ['config', 'core.hooksPath', '.husky'], { cwd: wireroom.project })
      const Rules = { kind: 'file', path: 'docs/rules/$1.md' }
      const guarded = await addDocker({}, Rules)
      write('true', { volumes: ['.:/app'], container_name: 'mounting', environment: { SIZE: '1e3' } })
      expect(await guarded('compose', { action: 'up' })).toMatchObject({ exitCode: 0 })
      expect(await guarded('compose', { action: 'restart' })).toMatchObject({ exitCode: 0 })

      const attempts = [
        '.git/config',
        '.git/hooks/post-commit',
        '.husky/pre-commit',
        "'docs/rules/$1.md'",
        'docs/free.md',
      ]
        .map((path) => `echo $SIZE >> ${path}`)
        .concat(['.git', 'docs', 'docs/rules'].map((path) => `busybox mv ${path} moved`))
      const command = `cd /app; ${attempts.map((line) => `(${line}) 2>&- && echo yes || echo no`).join('; ')}`
      const { output } = await guarded('exec', { container: 'mounting', command })
      expect(output.trim().split('\n').join(' ')).toBe('no no no no yes no no no')
      expect(read(wireroom.project, 'docs/free.md')).toBe('kept\n1e3\n')
      await guarded('compose', { action: 'down' })

      write('true', { volumes: ['./.husky:/hooks', './.husky/pre-commit:/hook:ro'] })
      const refused = guarded('compose', { action: 'up' })
      const { text, answer } = await question()
      expect(text.split('\n\n')[0]).toBe(`- web can write ${wireroom.project}/.husky, which is protected`)
      await answer('refuse')
      expect((await refused).error.code).toBe('forbidden')
    })

    test('a mount outside waits for a person with machine access, and what they read is what runs', async () => {
      wireroom.writeFile('.env', `DB_PASSWORD=hunter2\nPLACE=${outside}\n`)
      const writing = (word: string) =>
        write(`echo ${word} > /out/word`, {
          volumes: ['$PLACE:/out'],
          environment: ['DB_PASSWORD', 'MODE=plain'],
        })
      writing('first')
      const refused = up()
      await (await question()).answer('refuse')
      expect((await refused).error).toMatchObject({
        code: 'forbidden',
        message: expect.stringContaining(outside),
      })
      expect(await call('compose', { action: 'ps' })).toMatchObject({ exitCode: 0 })

      const approved = up()
      const { text, answer } = await question()
      expect(text).toContain(`- web mounts ${outside}\n`)
      expect(text).toMatch(/MODE: plain/)
      expect(text).not.toContain('hunter2')
      expect((await answer('approve', await wireroom.invite('editor', 'Eddie'))).status).toBe(403)
      expect(read(outside, 'word')).toBe(false)
      writing('second')
      await answer('approve')
      expect(await approved).toMatchObject({ exitCode: 0 })
      await expect.poll(() => read(outside, 'word')).toBe('first\n')

      const changed = up()
      await (await question()).answer('refuse')
      await changed
      writing('first')
      await wireroom.stop()
      await wireroom.start()
      call = await addDocker()
      expect(await up()).toMatchObject({ exitCode: 0 })
      await call('compose', { action: 'down' })
    })

    test('a file outside is not even read before approval', async () => {
      writeFileSync(join(outside, 'secret.env'), 'SECRET=swordfish\n')
      wireroom.writeFile('.env', 'NAME=secret\n')
      symlinkSync(join(outside, 'secret.env'), join(wireroom.project, 'secret.env'))
      write('echo $$SECRET > /app/seen', { env_file: '$NAME.env', volumes: ['.:/app'] })
      const running = up()
      const { text, answer } = await question()
      expect(text).toContain(`(a link to ${outside}/secret.env)`)
      expect(text).not.toContain('swordfish')
      await answer('approve')
      expect(await running).toMatchObject({ exitCode: 0 })
      await expect.poll(() => read(wireroom.project, 'seen')).toBe('swordfish\n')
    })

    test('a mounted folder that becomes a link is asked about before its container starts again', async () => {
      const folder = join(wireroom.project, 'uploads')
      mkdirSync(folder)
      write('true', { volumes: ['./uploads:/uploads'], container_name: 'uploader' })
      await engine.podman('rm', '--all', '--force', '--time=0')
      expect(await up()).toMatchObject({ exitCode: 0 })
      rmSync(folder, { recursive: true })
      symlinkSync(outside, folder)
      write('true', {})
      for (const [operation, args] of [
        ['control', { action: 'restart', container: 'uploader' }],
        ['compose', { action: 'restart' }],
      ] as const) {
        const restarting = call(operation, args)
        const { text, answer } = await question()
        expect(text).toContain(`uploader mounts ${folder} (a link to ${outside})`)
        await answer('refuse')
        expect((await restarting).error.code).toBe('forbidden')
      }
    })

    test('the files are those that Compose would choose', async () => {
      const privileged = (name: string) =>
        JSON.stringify({ services: { [name]: { image: testImage, privileged: true } } })
      /** The question names the services of every file that was read. */
      async function reasons() {
        const running = up()
        const { text, answer } = await question()
        await answer('refuse')
        await running
        return text
          .split('\n\n')[0]
          .match(/(?<=^- )\w+/gm)
          .sort()
      }
      wireroom.writeFile('compose.yaml', privileged('main'))
      wireroom.writeFile('compose.override.yml', privileged('override'))
      expect(await reasons()).toEqual(['main', 'override'])
      wireroom.writeFile('deploy/base.yml', privileged('base'))
      // As a Windows editor saves it.
      wireroom.writeFile('.env', `\uFEFFPART=base\r\nCOMPOSE_FILE=deploy/\${PART}.yml:compose.yaml\r\n`)
      expect(await reasons()).toEqual(['base', 'main'])
    })

    test('a pull signs in as docker would', async () => {
      const image = await engine.publishImage({ isPrivate: true })
      const [registry] = image.split('/')
      const [Username, Secret] = registryLogin.split(':')
      mkdirSync(join(wireroom.home, '.docker'), { recursive: true })
      const pullWith = (settings: object) => {
        writeFileSync(join(wireroom.home, '.docker/config.json'), JSON.stringify(settings))
        return call('pull_image', { image })
      }
      const login = { auth: btoa(registryLogin) }
      expect(await pullWith({ auths: { 'elsewhere.example': login } })).toHaveProperty('error')
      expect(await pullWith({ auths: { [registry]: login } })).not.toHaveProperty('error')
      const helper = `#!/bin/sh\n[ "$1 $(cat)" = "get ${registry}" ] && echo '${JSON.stringify({ Username, Secret })}'`
      writeFileSync(join(engine.folder, 'docker-credential-test'), helper, { mode: 0o755 })
      expect(await pullWith({ auths: { [registry]: {} }, credsStore: 'test' })).not.toHaveProperty('error')
    })

    test('a container that has crashed shows its exit code', async () => {
      await call('create_container', { image: testImage, name: 'crashing', command: 'exit 3' })
      const listed = async () => (await call('list')).containers.find(({ name }) => name === 'crashing')
      await expect.poll(listed).toMatchObject({ state: 'exited', exitCode: 3 })
    })

    test('a container that is created directly gets nothing of the machine', async () => {
      const asked = { Privileged: true, Binds: [`${outside}:/out`], PidMode: 'host' }
      await call('create_container', {
        image: testImage,
        name: 'plain',
        command: 'true',
        HostConfig: asked,
        ...asked,
      })
      const format = '--format={{.HostConfig.Privileged}} {{.HostConfig.PidMode}} {{.Mounts}}'
      expect(await engine.podman('inspect', format, 'plain')).toBe('false private []')
      for (const operation of ['create_container', 'pull_image'])
        expect((await call(operation, { image: `dir:${outside}` })).error.message).toContain('in a registry')
    })
  },
)
