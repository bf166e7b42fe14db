/**
 * A command that closes every descriptor above `last`, runs `first`, and then becomes the rest of its arguments.
 * node-pty leaves each terminal's own end open across `exec`, and whoever inherits one can type in that terminal.
 * It takes bash, since dash names no descriptor above 9.
 */
export function closingDescriptors(last: number, first = ':'): [program: string, ...args: string[]] {
  const closing = `for fd in /proc/self/fd/*; do fd=\${fd##*/}; ((fd > ${last})) && exec {fd}>&-; done`
  return ['/bin/bash', '--norc', '-pc', `${closing}; ${first}; exec "$@"`, 'bash']
}
