// A scene served twice, by Wireroom and by a bare tldraw page, and a Chromium to open them in.
import { once } from 'node:events'
import { cpSync, writeFileSync } from 'node:fs'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { serve } from '@hono/node-server'
import { type Browser, chromium, type Page } from '@playwright/test'
import { build } from 'esbuild'
import { pageRoutes } from '../../apps/sync/src/api/routes/page-routes.ts'
import { wholeChromium } from '../../e2e/support/chromium.ts'
import { repository, startWireroom, type Wireroom } from '../../e2e/support/wireroom.ts'
import { type Camera, type Scene, topBar, viewport } from '../page/scene.ts'

export interface Side {
  name: 'ours' | 'peer'
  /** A blank page in a new profile, whose cache is empty, and the address that shows the scene from there. */
  visit(camera: Camera): Promise<{ page: Page; url: string }>
  /** A selector for what is drawn for a Node. */
  shape(label: string): string
}

export const noteText = 'Ship the parser'

const settings = {
  agent: { kind: 'agent', config: { provider: 'external' } },
  note: {
    kind: 'note',
    config: { text: `# Plan\n\n- ${noteText}\n- Review **every** change\n- Run \`npm test\`` },
  },
  printer: {
    kind: 'agent',
    config: {
      provider: 'custom',
      command: process.execPath,
      args: ['-e', 'setInterval(() => console.log(Date.now(), "compiling ".repeat(4)), 100)'],
    },
  },
}

/** Gives `work` the two sides, in the order in which they take each round. */
export async function onStage<Result>(
  scene: Scene,
  work: (turns: (round: number) => Side[]) => Promise<Result>,
): Promise<Result> {
  const wireroom = await startWireroom()
  const browser = await chromium.launch(wholeChromium)
  const root = join(wireroom.root, 'peer')
  try {
    await buildPeer(scene, root)
    // Wireroom's own routes, so that compression and headers are the same.
    const server = serve({ fetch: pageRoutes(root).fetch, hostname: '127.0.0.1', port: 0 }).unref()
    await once(server, 'listening')
    const { port } = server.address() as AddressInfo
    const sides = [await ourSide(browser, wireroom, scene), peerSide(browser, port)]
    return await work((round) => (round % 2 === 0 ? sides : sides.toReversed())).finally(() => server.close())
  } finally {
    await browser.close()
    await wireroom.dispose()
  }
}

async function ourSide(browser: Browser, wireroom: Wireroom, scene: Scene): Promise<Side> {
  const signingIn = await browser.newPage()
  await signingIn.goto(wireroom.signInUrl)
  await signingIn.waitForURL(({ searchParams }) => searchParams.has('w'))
  const {
    cookies,
    origins: [signedIn],
  } = await signingIn.context().storageState()
  await signingIn.close()

  const { person } = await wireroom.api('GET /api/me')
  const { refs } = await wireroom.batch(
    ...scene.nodes.map(({ label, role, box }) => ({
      op: 'create',
      ref: label,
      label,
      box,
      ...settings[role],
    })),
    ...scene.wires.map(([a, b]) => ({ op: 'connect', a: `$${a}`, b: `$${b}` })),
  )
  return {
    name: 'ours',
    shape: (label) => `[data-node-id="${refs[label]}"]`,
    async visit(camera) {
      const name = `wireroom.camera/${wireroom.workspace}/${person.id}`
      const kept = signedIn?.localStorage.filter((item) => item.name === 'wireroom.key') ?? []
      const localStorage = [...kept, { name, value: JSON.stringify({ version: 1, ...camera }) }]
      const origins = [{ origin: new URL(wireroom.url).origin, localStorage }]
      const page = await browser.newPage({ viewport, storageState: { cookies, origins } })
      return { page, url: `${wireroom.url}/?w=${wireroom.workspace}` }
    },
  }
}

function peerSide(browser: Browser, port: number): Side {
  return {
    name: 'peer',
    shape: (label) => `.tl-shape[data-shape-id="shape:${label}"]`,
    visit: async (camera) => ({
      page: await browser.newPage({ viewport }),
      url: `http://127.0.0.1:${port}/?${new URLSearchParams({ camera: JSON.stringify(camera) })}`,
    }),
  }
}

async function buildPeer(scene: Scene, root: string): Promise<void> {
  await build({
    entryPoints: [join(repository, 'bench/bare-tldraw/page.tsx')],
    outdir: join(root, '_next/static'),
    bundle: true,
    minify: true,
    format: 'esm',
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"', scene: JSON.stringify(scene) },
  })
  for (const folder of ['fonts', 'icons', 'embed-icons', 'translations']) {
    const assets = join(repository, 'node_modules/@tldraw/assets', folder)
    cpSync(assets, join(root, 'tldraw', folder), { recursive: true })
  }
  writeFileSync(
    join(root, 'index.html'),
    `<!doctype html>
    <link rel="icon" href="data:,">
    <link rel="stylesheet" href="/_next/static/page.css">
    <style>main { position: fixed; inset: ${topBar}px 0 0 }</style>
    <script type="module" src="/_next/static/page.js"></script>`,
  )
}
