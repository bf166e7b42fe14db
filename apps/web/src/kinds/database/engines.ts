import type { Config } from '@wireroom/graph'

export type EngineName = Config<'database'>['engine']

export const engines: Record<EngineName, { title: string; example: string }> = {
  postgres: { title: 'PostgreSQL', example: 'postgres://user:password@localhost:5432/database' },
  mysql: { title: 'MySQL or MariaDB', example: 'mysql://user:password@localhost:3306/database' },
  sqlite: { title: 'SQLite', example: 'data/app.db' },
}
