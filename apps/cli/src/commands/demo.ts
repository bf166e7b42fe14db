import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import type { StatusSummary } from '@wireroom/protocol'
import type { BatchResult } from '@wireroom/rules'
import type { Command } from 'commander'
import { Failure, tell } from '../platform/failure.ts'
import { sampleCanvas, writeSample } from '../services/demo/sample.ts'
import type { Announcement } from './announce.ts'
import { type UpOptions, up } from './up.ts'

/** `up` on a throwaway project, with a team of scripted agents already at work. */
export async function demo(
  options: Omit<UpOptions, 'data'> & { data?: string },
  command: Command,
): Promise<void> {
  if (options.detach && options.data === undefined) {
    throw new Failure('"wireroom stop" finds a demo in the background by its data folder, so add --data.')
  }
  const root = mkdtempSync(join(tmpdir(), 'wireroom-demo-'))
  const project = join(root, 'demo')
  writeSample(project)
  tell('This is a demo: its agents are scripts, and its project is deleted when you stop it.')
  try {
    await up(project, { port: 0, ...options, data: options.data ?? join(root, 'data'), prepare }, command)
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 3 })
  }
}

async function prepare({ url, token, workspace }: Announcement): Promise<void> {
  async function request(route: string, body?: object): Promise<unknown> {
    const response = await fetch(`${url}/api/workspaces/${workspace}/${route}`, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    })
    if (!response.ok) throw new Failure(`The demo could not be set up: ${await response.text()}`)
    return response.json()
  }
  const ops = sampleCanvas(fileURLToPath(new URL('demo-agent.js', import.meta.url)))
  const { refs } = (await request('batch', { ops })) as BatchResult
  // Until a custom command has said that it is ready, a prompt would be typed into it blind.
  const stateOf = async () =>
    ((await request(`nodes/${refs.builder}/status`)) as Partial<StatusSummary>).state
  for (let tries = 0; tries < 300 && (await stateOf()) !== 'idle'; tries++) await sleep(100)
  await request(`nodes/${refs.builder}/prompt`, { text: 'Build the Specification.' })
}
