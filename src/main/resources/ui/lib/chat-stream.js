/** Yields each choice of a Chat Completions stream. Throws at an error event, or if the stream stops short. */
export async function* choicesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = '';
  let finished = false;
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const events = (unread + piece.value).split(/\r?\n\r?\n/);
    unread = events.pop();
    for (const data of events.map(dataOf).filter(Boolean)) {
      if (data === '[DONE]') {
        finished = true;
        continue;
      }
      const chunk = JSON.parse(data);
      if (chunk.error) throw new Error(chunk.error.message);
      const choice = chunk.choices?.[0];
      finished ||= Boolean(choice?.finish_reason);
      if (choice) yield choice;
    }
  }
  if (!finished) throw new Error('The reply stopped before its end.');
}

function dataOf(event) {
  return event
    .split(/\r?\n/)
    .filter((line) => line.startsWith('data:'))
    .map((line) => line.slice(5).trim())
    .join('\n');
}
