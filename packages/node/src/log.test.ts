import { expect, test } from 'vitest'
import { withoutSecrets } from './log.ts'

test('a line loses its tokens and passwords, and stays JSON', () => {
  const secret = 'a1'.repeat(24)
  const line = JSON.stringify({
    msg: `GET /sync/w?token=wr_token_${secret} failed`,
    header: `Bearer ${secret}`,
    urls: ['postgres://app:p@ss:word@db/wireroom', 'redis://:sesame@cache', 'http://127.0.0.1:4780/@scope'],
  })
  expect(JSON.parse(withoutSecrets(line))).toEqual({
    msg: 'GET /sync/w?token=wr_token_[hidden] failed',
    header: 'Bearer [hidden]',
    urls: ['postgres://app:[hidden]@db/wireroom', 'redis://:[hidden]@cache', 'http://127.0.0.1:4780/@scope'],
  })
})
