import { list, request } from '../../lib/api.js';
import { choicesOf } from '../../lib/chat-stream.js';
import { sleep } from '../../lib/live.js';

const MAX_POLLS = 12;
const POLL_INTERVAL_MS = 400;
const CLOCK_INTERVAL_MS = 1000;

/**
 * Streams one prompt's reply, and calls `changed(run)` after each update and once a second. The
 * promise resolves when the reply ends or `stop` aborts. The call's record is fetched afterwards,
 * unless `left` aborts.
 */
export async function runPrompt({ model, priority, system, prompt }, stop, left, changed) {
  const run = { text: '', reasoning: '', streaming: true, searching: true, seconds: 0 };
  const update = (changes) => changed(Object.assign(run, changes));
  const body = {
    model,
    messages: [...(system.trim() ? [{ role: 'system', content: system }] : []), { role: 'user', content: prompt }],
  };
  // The request id finds the call even if the user stops it before its call id arrives.
  const requestId = `playground-${crypto.getRandomValues(new Uint32Array(2)).join('-')}`;
  const headers = { 'x-drover-priority': priority, 'x-request-id': requestId };

  const start = performance.now();
  const clock = setInterval(
    () => update({ seconds: Math.round((performance.now() - start) / 1000) }),
    CLOCK_INTERVAL_MS,
  );
  update({});
  try {
    // The route is fetched first, because the call itself may change it by opening a breaker. A
    // failure here is ignored, because the call will report the same error.
    const route = await request('POST', '/v1/route', { body, headers, signal: stop }).then(
      (response) => response.json(),
      () => null,
    );
    update({ route });
    const response = await request('POST', '/v1/chat/completions', {
      body: { ...body, stream: true },
      headers,
      signal: stop,
    });
    update({ callId: response.headers.get('x-drover-call-id') });
    for await (const { delta, finish_reason: finishReason } of choicesOf(response)) {
      update({
        text: run.text + (delta?.content ?? '') + (delta?.refusal ?? ''),
        reasoning: run.reasoning + (delta?.reasoning_content ?? ''),
        // A model that refuses ends with an ordinary finish reason.
        finishReason: delta?.refusal ? 'refusal' : run.finishReason || finishReason,
      });
    }
  } catch (error) {
    update(stop.aborted ? { stopped: true } : { error: error.message, callId: run.callId ?? error.callId });
  }
  clearInterval(clock);
  update({ streaming: false });
  recordOf(requestId, left).then((call) => update({ call, searching: false }));
}

/**
 * Polls for the call's record. No header carries a stream's cost, and the ledger has it shortly
 * after the stream ends.
 */
async function recordOf(requestId, left) {
  for (let poll = 0; poll < MAX_POLLS && !left.aborted; poll++) {
    await sleep(POLL_INTERVAL_MS);
    const [call] = await list('/admin/calls', { request_id: requestId }, left).catch(() => []);
    if (call) return call;
  }
  return null;
}
