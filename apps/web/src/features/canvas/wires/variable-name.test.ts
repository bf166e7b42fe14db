import { checkVariableName } from '@wireroom/rules'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { suggestVariable } from './variable-name.ts'

test.each([
  ['db/check.sql', 'CHECK_SQL'],
  ['docs/Résumé du plan.md', 'RESUME_DU_PLAN_MD'],
  ['bin/path', 'PATH_FILE'],
  ['bash.env', 'FILE_BASH_ENV'],
  ['ld.preload', 'FILE_LD_PRELOAD'],
  ['bin/git-ssh', 'FILE_GIT_SSH'],
  ['git.config', 'FILE_GIT_CONFIG'],
  ['compose', 'FILE_COMPOSE_FILE'],
  ['ssh-askpass', 'FILE_SSH_ASKPASS'],
  ['.env', 'ENV_FILE'],
  ['2026-report.csv', 'FILE_2026_REPORT_CSV'],
  ['wireroom.json', 'FILE_WIREROOM_JSON'],
  ['계획', 'SOURCE_FILE'],
])('%s is offered as %s', (path, name) => {
  expect(suggestVariable(path, new Set())).toBe(name)
})

test('a name that the Terminal already has gets the next free number', () => {
  expect(suggestVariable('check.sql', new Set(['CHECK_SQL', 'CHECK_SQL_2']))).toBe('CHECK_SQL_3')
})

test('the rules accept the suggestion for any path', () => {
  const accepted = (path: string) => checkVariableName(suggestVariable(path, new Set())) === undefined
  fc.assert(fc.property(fc.string({ unit: 'binary', maxLength: 300, size: 'max' }), accepted), { seed: 1 })
})
