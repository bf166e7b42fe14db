import { STATUS_CODES } from 'node:http'
import { type Refusal, refuse } from '@wireroom/rules'

const wantsPassword =
  'The site asks for a user name and password (HTTP 401), and has not been given ones that it takes. Put them in the address, as in https://name:password@host/.'

/** Why a page did not load, from Chromium's code for it and the server's status, if it answered. */
export function loadFailure(cause: string, status: number | undefined): Refusal {
  if (cause === 'net::ERR_INVALID_AUTH_CREDENTIALS' || status === 401)
    return refuse('unavailable', wantsPassword)
  if (cause !== 'net::ERR_HTTP_RESPONSE_CODE_FAILURE' || !status)
    return refuse('unavailable', `The page did not load: ${cause}.`)
  const named = [status, STATUS_CODES[status]].filter(Boolean).join(' ')
  return refuse('unavailable', `The server answered HTTP ${named}, with an empty page.`)
}
