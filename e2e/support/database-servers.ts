// Real database servers, each on a free loopback port with a throwaway data folder.
import { type ChildProcess, execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { homedir, tmpdir, userInfo } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { freePort } from './free-port.ts'
import { findProgram } from './needs.ts'

/** Has characters that a URL must escape, and is in no other text, so that a search for it means something. */
export const databasePassword = 'k9Zq/7w@x#Lm'

const debianPostgres = '/usr/lib/postgresql'
const postgresFolders = (existsSync(debianPostgres) ? readdirSync(debianPostgres) : []).map((version) =>
  join(debianPostgres, version, 'bin'),
)
const program = (name: string) => findProgram(name, ...postgresFolders) ?? name

/** For `needs`. */
export const postgresPrograms = ['initdb', 'postgres'].map(program)
export const mariadbPrograms = ['mariadb-install-db', 'mariadbd'].map(program)
export const pgbouncerPrograms = ['pgbouncer', 'psql'].map(program)
/** Oracle's server and client, where `.ci/run` puts them. On PATH, these names are often MariaDB's. */
export const mysqlPrograms = ['mysqld', 'mysql'].map((name) =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'wireroom-tests/mysql/bin', name),
)
export const redisPrograms = ['redis-server'].map(program)

interface Recipe {
  /** Fills the data folder. */
  install?: string[]
  serve: string[]
  /** Further arguments, with which it checks no password. */
  trusting?: string[]
  /** In its output, once it takes connections. */
  ready: RegExp
  stopSignal: NodeJS.Signals
  url: string
}

export class DatabaseServer {
  /** The server can write here, so a file that a query must not make is looked for here. */
  readonly folder = mkdtempSync(join(tmpdir(), 'wireroom-db-'))
  readonly #options
  readonly #recipe: Recipe
  #process: ChildProcess | undefined

  constructor(recipe: (folder: string) => Recipe, user = unprivileged()) {
    this.#options = { ...user, cwd: this.folder, env: { PATH: '/usr/bin:/usr/sbin:/bin' } }
    const { uid, gid } = user
    if (uid && gid) chownSync(this.folder, uid, gid)
    this.#recipe = recipe(this.folder)
  }

  /** As a superuser, with `databasePassword`. */
  get url(): string {
    return this.#recipe.url
  }

  /** Starts it, or starts it again on the same data and port. */
  async start({ trusting = false } = {}): Promise<this> {
    const { install, serve, ready } = this.#recipe
    if (install && !this.#process)
      await promisify(execFile)(install[0] ?? '', install.slice(1), this.#options)
    const child = spawn(serve[0] ?? '', [...serve.slice(1), ...((trusting && this.#recipe.trusting) || [])], {
      ...this.#options,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    this.#process = child
    let log = ''
    return new Promise((resolve, reject) => {
      for (const output of [child.stdout, child.stderr]) {
        output.on('data', (text) => {
          log = (log + text).slice(-10_000)
          if (ready.test(log)) resolve(this)
        })
      }
      child.once('close', () => reject(new Error(`${serve[0]} did not start:\n${log}`)))
    })
  }

  async stop(): Promise<void> {
    if (this.#process?.kill(this.#recipe.stopSignal)) await once(this.#process, 'exit')
  }

  async dispose(): Promise<void> {
    await this.stop()
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }
}

/** Makes `cert.pem`, which is its own authority, and `key.pem`. `subject` is like `IP:127.0.0.1`. */
function makeCertificate(folder: string, subject: string): void {
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key.pem']
  const names = ['-subj', '/CN=Test', '-addext', `subjectAltName=${subject}`]
  execFileSync('openssl', ['req', '-x509', ...key, ...names, '-out', 'cert.pem'], {
    ...unprivileged(),
    cwd: folder,
    stdio: 'pipe',
  })
}

/** With `certifiedAs`, as with MariaDB, it offers TLS. */
export async function startPostgres(certifiedAs?: string): Promise<DatabaseServer> {
  const port = await freePort()
  return new DatabaseServer((folder) => {
    writeFileSync(join(folder, 'password'), databasePassword)
    writeFileSync(join(folder, 'trust.conf'), 'host all all 127.0.0.1/32 trust\n')
    if (certifiedAs) makeCertificate(folder, certifiedAs)
    const tls = certifiedAs
      ? ['-l', `--ssl_cert_file=${folder}/cert.pem`, `--ssl_key_file=${folder}/key.pem`]
      : []
    const signIn = ['--username=owner', '--pwfile=password', '--auth=scram-sha-256']
    return {
      install: [program('initdb'), '--pgdata=data', '--no-sync', '--encoding=UTF8', '--locale=C', ...signIn],
      serve: [program('postgres'), '-D', 'data', '-F', '-h', '127.0.0.1', '-p', `${port}`, '-k', '', ...tls],
      trusting: [`--hba_file=${folder}/trust.conf`],
      ready: /ready to accept connections/,
      stopSignal: 'SIGINT',
      url: `postgres://owner:${encodeURIComponent(databasePassword)}@127.0.0.1:${port}/postgres`,
    }
  }).start()
}

const firstStatements = [
  'CREATE DATABASE IF NOT EXISTS shop CHARACTER SET utf8mb4;',
  `CREATE USER IF NOT EXISTS owner@'127.0.0.1' IDENTIFIED BY '${databasePassword}';`,
  "GRANT ALL ON *.* TO owner@'127.0.0.1' WITH GRANT OPTION;",
]

export async function startMariadb(certifiedAs?: string): Promise<DatabaseServer> {
  const port = await freePort()
  return new DatabaseServer((folder) => {
    writeFileSync(join(folder, 'first.sql'), firstStatements.join('\n'))
    if (certifiedAs) makeCertificate(folder, certifiedAs)
    const tls = certifiedAs ? [`--ssl-cert=${folder}/cert.pem`, `--ssl-key=${folder}/key.pem`] : []
    const small = ['--innodb-log-file-size=4M', '--innodb-buffer-pool-size=16M', '--skip-name-resolve']
    const common = ['--no-defaults', `--datadir=${folder}/data`, ...small]
    const listening = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${folder}/socket`]
    return {
      install: [program('mariadb-install-db'), ...common, '--skip-test-db'],
      serve: [program('mariadbd'), ...common, ...listening, ...tls, `--init-file=${folder}/first.sql`],
      trusting: ['--skip-grant-tables', '--init-file=/dev/null'],
      ready: /ready for connections/,
      stopSignal: 'SIGTERM',
      url: `mysql://owner:${encodeURIComponent(databasePassword)}@127.0.0.1:${port}/shop`,
    }
  }).start()
}

/** It runs as the tests' own user, who alone may be able to reach its programs. */
export async function startMysql(): Promise<DatabaseServer> {
  const port = await freePort()
  const [mysqld = ''] = mysqlPrograms
  return new DatabaseServer((folder) => {
    writeFileSync(join(folder, 'first.sql'), firstStatements.join('\n'))
    const small = [
      '--innodb-redo-log-capacity=8M',
      '--innodb-buffer-pool-size=16M',
      '--performance-schema=OFF',
    ]
    const quick = [
      '--skip-log-bin',
      '--innodb-doublewrite=OFF',
      '--innodb-flush-method=nosync',
      '--skip-name-resolve',
    ]
    const common = [
      '--no-defaults',
      `--user=${userInfo().username}`,
      `--datadir=${folder}/data`,
      ...small,
      ...quick,
    ]
    const listening = [
      '--bind-address=127.0.0.1',
      `--port=${port}`,
      `--socket=${folder}/socket`,
      '--mysqlx=OFF',
    ]
    return {
      install: [mysqld, ...common, '--initialize-insecure'],
      serve: [mysqld, ...common, ...listening, `--init-file=${folder}/first.sql`],
      ready: /ready for connections/,
      stopSignal: 'SIGKILL',
      url: `mysql://owner:${encodeURIComponent(databasePassword)}@127.0.0.1:${port}/shop`,
    }
  }, {}).start()
}

/** In transaction mode, with one session on `postgres` for all of its clients. */
export async function startPgbouncer(postgres: DatabaseServer): Promise<DatabaseServer> {
  const port = await freePort()
  return new DatabaseServer((folder) => {
    const settings = [
      '[databases]',
      `* = host=127.0.0.1 port=${new URL(postgres.url).port}`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = scram-sha-256',
      'auth_file = users',
      'pool_mode = transaction',
      'default_pool_size = 1',
    ]
    writeFileSync(join(folder, 'pgbouncer.ini'), settings.join('\n'))
    writeFileSync(join(folder, 'users'), `"owner" "${databasePassword}"\n`)
    return {
      serve: [program('pgbouncer'), 'pgbouncer.ini'],
      ready: /process up/,
      stopSignal: 'SIGKILL',
      url: Object.assign(new URL(postgres.url), { port }).href,
    }
  }).start()
}

export async function startRedis(): Promise<DatabaseServer> {
  const port = await freePort()
  const listening = ['--bind', '127.0.0.1', '--port', `${port}`, '--requirepass', databasePassword]
  return new DatabaseServer(() => ({
    serve: [program('redis-server'), ...listening, '--save', ''],
    ready: /Ready to accept connections/,
    stopSignal: 'SIGKILL',
    url: `redis://:${encodeURIComponent(databasePassword)}@127.0.0.1:${port}`,
  })).start()
}

/** Most of them refuse to run as root. */
function unprivileged(): { uid?: number; gid?: number } {
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody']))
  return process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : {}
}
