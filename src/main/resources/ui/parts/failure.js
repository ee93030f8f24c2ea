import { notice } from './layout.js';

/** Says why a call failed, in Drover's words or else in those of the provider whose failure the caller got. */
export function failureNotice(call) {
  if (call.outcome === 'ok' || call.outcome === 'cancelled') return null;
  const attempt = failedAttemptOf(call);
  const message = call.error_message || (attempt?.provider_message && `${attempt.provider}: ${attempt.provider_message}`);
  return message && notice('bad', message);
}

/** Names the provider whose failure the caller got, and its model if that is not the one that was asked for. */
export function failedAt(call) {
  const model = failedAttemptOf(call)?.model ?? call.model;
  return model === call.model ? call.provider : `${call.provider}, with the fallback ${model}`;
}

function failedAttemptOf(call) {
  return call.attempts.findLast(({ provider, outcome }) => provider === call.provider && outcome === call.outcome);
}
