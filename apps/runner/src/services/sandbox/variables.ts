// Which of the runner's variables a sandbox gets. It is an allow list, since a deny list misses the next tool's token.
import type { Environment } from '../../platform/system/environment.ts'

const ordinary = [
  /^(PATH|MANPATH|HOME|USER|LOGNAME|SHELL|TERM|COLORTERM|TERMINFO\w*|TZ|TMPDIR|LANG|LANGUAGE|LC_\w+|EMAIL)$/,
  /^(EDITOR|VISUAL|PAGER|LESS|NO_COLOR|FORCE_COLOR|CI|DO_NOT_TRACK|XDG_(CONFIG|DATA|STATE)_HOME|XDG_RUNTIME_DIR|XDG_\w+_DIRS)$/,
  /^(SSL_CERT_\w+|\w+_CA_BUNDLE|GIT_SSL_CAINFO|GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)|GIT_EDITOR)$/,
  /^(CC|CXX|AR|LD|(C|CXX|CPP|LD|MAKE|RUST)FLAGS|CPATH|(LD_|DYLD_)?LIBRARY_PATH|PKG_CONFIG_PATH|SDKROOT|DEVELOPER_DIR)$/,
  /^(NODE|NVM|FNM|VOLTA|COREPACK|NPM_CONFIG|npm_config|YARN|BUN|DENO|PLAYWRIGHT|PUPPETEER)_\w+$/,
  /^(PYTHON\w*|VIRTUAL_ENV|(PYENV|PIP|UV|POETRY|CONDA|RBENV|BUNDLE|CARGO|RUSTUP|ASDF|MISE|NIX|HOMEBREW|DOTNET)_\w+)$/,
  /^(GO(ROOT|FLAGS|PROXY|PRIVATE|NOPROXY|NOSUMDB|SUMDB|TOOLCHAIN|OS|ARCH)|CGO_\w+|(JAVA|MAVEN|ANDROID)_\w+|GRADLE_OPTS)$/,
]
/** These would point a tool at the user's own cache or settings, away from the sandbox's. */
const relocating =
  /^(CARGO_(HOME|TARGET_DIR)|\w*_(CACHE(_DIR|_FOLDER)?|STORE_DIR|USERCONFIG|CONFIG_FILE)|COREPACK_HOME|DENO_DIR)$/i

export const secretName = /token|secret|passw|pass$|credential|auth(?!or)|api.?key|_key$|^BUNDLE_.*__/i
/** The user and password in an address. */
export const login = /(?<=:\/\/)[^\s/"']+@/g

export const isToolchainVariable = (name: string): boolean =>
  ordinary.some((pattern) => pattern.test(name)) && !relocating.test(name)

export function ordinaryVariables(env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => isToolchainVariable(name) && !secretName.test(name))
  return Object.fromEntries(kept.map(([name, value]) => [name, value.replace(login, '')]))
}

export const isProxyVariable = (name: string): boolean => /^(https?|all|no)_proxy$/i.test(name)

/** `preload` is the option that sends Node's own `fetch` through the proxy. */
export function proxyVariables(url: string, preload: string, nodeOptions: string | undefined): Environment {
  const direct = 'localhost,127.0.0.1,::1'
  return {
    ...{
      HTTPS_PROXY: url,
      https_proxy: url,
      HTTP_PROXY: url,
      http_proxy: url,
      NO_PROXY: direct,
      no_proxy: direct,
    },
    NODE_OPTIONS: [preload, nodeOptions].filter(Boolean).join(' '),
  }
}
