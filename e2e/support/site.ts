// A small site on loopback, for a Browser Node to open.
import { once } from 'node:events'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'

const shop = `<!doctype html><meta charset="utf-8"><title>Shop</title>
<body style="font: 20px sans-serif; margin: 40px; height: 3000px">
<h1>Shop</h1>
<form action="/found"><input name="q" aria-label="Search"> <select name="size"><option>S<option>XL</select></form>
<p><button onclick="console.log('bought', confirm('Sure?'))">Buy</button> <a href="/found?q=beside" target="_blank">Help</a>
<script>console.warn('<b>low</b> stock'); onmousedown = (event) => (window.pressed = [event.clientX, event.clientY])</script>`

/** `/` is a shop with a form, `/found?q=` its answer, `/go?to=` redirects, `/asking` confirms as it loads, and `/file` is a download. */
export async function startSite(port = 0): Promise<{ url: string; server: Server; close(): void }> {
  const server = createServer(({ url = '' }, response) => {
    const { pathname, searchParams } = new URL(url, 'http://site')
    const [type, body] = pathname === '/' ? ['html', shop] : ['plain', `Found ${searchParams.get('q')}`]
    if (pathname === '/go') response.writeHead(302, { location: searchParams.get('to') ?? '/' }).end()
    else if (pathname === '/asking')
      response.writeHead(200, { 'content-type': 'text/html' }).end("<script>confirm('Resume?')</script>")
    else if (pathname === '/file')
      response.writeHead(200, { 'content-disposition': 'attachment' }).end('File')
    else response.writeHead(200, { 'content-type': `text/${type}; charset=utf-8` }).end(body)
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { url, server, close: () => server.close().closeAllConnections() }
}
