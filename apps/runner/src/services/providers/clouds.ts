// What a CLI needs when its models come from a cloud account. Those keys open more than models, so only then.
import { join } from 'node:path'
import type { Environment } from '../../platform/system/environment.ts'
import { homeOf } from '../sandbox/machine.ts'
import { inFolder } from './launching.ts'
import { originsIn, valuesOf } from './references.ts'
import { stringsIn } from './settings-files.ts'

export interface Cloud {
  variables: RegExp[]
  read: string[]
  endpoints: string[]
}

export function aws(env: Environment): Cloud {
  const region = env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1'
  const hosts = ['bedrock-runtime', 'bedrock', 'sts'].map((name) => `https://${name}.${region}.amazonaws.com`)
  return {
    variables: [/^AWS_/],
    read: [join(homeOf(env), '.aws'), ...valuesOf(env, /^AWS_(\w+_FILE|CA_BUNDLE)$/)],
    endpoints: originsIn(env, hosts, valuesOf(env, /^AWS_ENDPOINT_URL/)),
  }
}

export function googleCloud(env: Environment): Cloud {
  const settings = env.CLOUDSDK_CONFIG || join(homeOf(env), '.config/gcloud')
  const regions = valuesOf(env, /^(CLOUD_ML_REGION|(GOOGLE_CLOUD|GOOGLE_VERTEX|VERTEX)_LOCATION)$/)
  const hosts = ['oauth2', 'aiplatform', ...regions.map((region) => `${region}-aiplatform`)]
  return {
    variables: [
      /^(GOOGLE_(CLOUD_\w+|VERTEX_\w+|APPLICATION_CREDENTIALS)|GCLOUD_PROJECT)$/,
      /^(CLOUDSDK|CLOUD_ML|VERTEX)_/,
    ],
    read: [
      ...inFolder(settings, 'application_default_credentials.json', 'active_config', 'configurations'),
      ...stringsIn(env.GOOGLE_APPLICATION_CREDENTIALS),
    ],
    endpoints: originsIn(
      env,
      hosts.map((name) => `https://${name}.googleapis.com`),
    ),
  }
}

export function azure(env: Environment): Cloud {
  return {
    variables: [/^AZURE_/],
    read: valuesOf(env, /^AZURE_(CLIENT_CERTIFICATE_PATH|FEDERATED_TOKEN_FILE)$/),
    endpoints: ['https://login.microsoftonline.com'],
  }
}
