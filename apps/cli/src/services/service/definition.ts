/** A command to keep running, in terms that any service manager has. */
export interface Service {
  /** Safe as a file's name and in a shell. */
  name: string
  /** The program's absolute path, then its arguments. */
  command: [string, ...string[]]
  /** Some are secrets. */
  variables: Record<string, string>
  /** Where its output goes, if the manager keeps none. */
  log: string
}

export interface Installation {
  /** By path, the one that the manager reads first. All are written for their owner's eyes only. */
  files: Record<string, string>
  /** The shell commands that start it, now and from now on. */
  commands: string[]
}

export type Manager = (service: Service) => Installation
