// Reads a request or a whole reply of any dialect as turns. A turn has a `role` and `parts`, and a
// part has a `kind`, a `text` and perhaps a `label`. The JSON is a caller's own, so any member may
// have any shape, and what is not recognized is kept as a part of the kind `other`.

const MAX_ADDRESS_LENGTH = 200;
const ROLES = { model: 'assistant', developer: 'system', function: 'tool' };

const listOf = (value) => [value ?? []].flat().filter((item) => item != null);
const textOf = (value) => (typeof value === 'string' ? value : (JSON.stringify(value, null, 2) ?? ''));
const part = (kind, value, label) => ({ kind, text: textOf(value ?? ''), label: textOf(label ?? '') });
const turn = (role, ...parts) => ({
  role: Object.hasOwn(ROLES, textOf(role)) ? ROLES[role] : textOf(role),
  parts: parts.flat(Infinity).filter((each) => each && (each.text || each.label)),
});
const plain = (parts) => parts.map((each) => each.text || each.label).join('\n');

/** Only describes the media. Its data is not shown, and its address is never loaded. */
function media(type, address) {
  const isRemote = typeof address === 'string' && !address.startsWith('data:');
  return part('media', isRemote ? address.slice(0, MAX_ADDRESS_LENGTH) : '', type);
}

/** Reads the content of a message in Chat, Responses or Messages, whose blocks have a `type`. */
function blocks(content) {
  return listOf(content).map((block) => {
    const type = typeof block.type === 'string' ? block.type : '';
    if (typeof block === 'string') return part('text', block);
    if (type.endsWith('text')) return part('text', block.text);
    if (type === 'refusal') return part('text', block.refusal);
    if (type.endsWith('thinking')) return part('reasoning', block.thinking);
    if (type.endsWith('tool_use')) return part('call', block.input, block.name);
    if (type.endsWith('tool_result')) return part('result', plain(blocks(block.content)), block.tool_use_id);
    if (/image|audio|video|file|document/.test(type))
      return media(type, block.image_url?.url ?? block.image_url ?? block.file_url ?? block.source?.url);
    return part('other', block, type);
  });
}

function chatTurn(message) {
  if (message.role === 'tool' || message.role === 'function')
    return turn('tool', part('result', plain(blocks(message.content)), message.tool_call_id ?? message.name));
  const calls = [...listOf(message.tool_calls).map((call) => call.function ?? call.custom), message.function_call];
  return turn(
    message.role,
    part('reasoning', message.reasoning_content ?? message.reasoning),
    blocks(message.content),
    part('text', message.refusal),
    listOf(calls).map((call) => part('call', call.arguments ?? call.input, call.name)),
  );
}

function responsesTurn(item) {
  const type = typeof item.type === 'string' ? item.type : '';
  if (typeof item === 'string') return turn('user', part('text', item));
  if (item.role) return turn(item.role, blocks(item.content));
  if (type === 'reasoning')
    return turn('assistant', part('reasoning', plain(blocks([item.summary, item.content].flat()))));
  if (type.endsWith('_call_output')) return turn('tool', part('result', plain(blocks(item.output)), item.call_id));
  if (type.endsWith('_call'))
    return turn('assistant', part('call', item.arguments ?? item.input ?? item.action, item.name ?? type));
  return turn('assistant', part('other', item, type));
}

function geminiTurn(content, role = content.role ?? 'user') {
  const parts = listOf(content.parts).map((each) => {
    const call = each.functionCall ?? each.function_call;
    const result = each.functionResponse ?? each.function_response;
    const file = each.inlineData ?? each.inline_data ?? each.fileData ?? each.file_data;
    if (each.text != null) return part(each.thought ? 'reasoning' : 'text', each.text);
    if (call) return part('call', call.args, call.name);
    if (result) return part('result', result.response, result.name);
    if (file) return media(file.mimeType ?? file.mime_type ?? 'file', file.fileUri ?? file.file_uri);
    return part('other', each);
  });
  return turn(role, parts);
}

/** Reads Converse's blocks, in which the name of the only member says what a block is. */
function converseBlocks(content) {
  return listOf(content).flatMap((block) => {
    const { toolUse, toolResult, reasoningContent, citationsContent } = block;
    const kind = ['image', 'video', 'audio', 'document'].find((name) => block[name]);
    if (block.cachePoint) return [];
    if (block.text != null || block.json != null) return part('text', block.text ?? block.json);
    if (citationsContent) return converseBlocks(citationsContent.content);
    if (reasoningContent) return part('reasoning', reasoningContent.reasoningText?.text);
    if (toolUse) return part('call', toolUse.input, toolUse.name);
    if (toolResult) return part('result', plain(converseBlocks(toolResult.content)), toolResult.toolUseId);
    return kind ? media(kind, block[kind].source?.s3Location?.uri) : part('other', block);
  });
}

const DIALECTS = {
  chat: {
    request: (body) => [...listOf(body.messages).map(chatTurn), turn('input', blocks(body.input))],
    reply: (body) => listOf(body.choices).map((choice) => chatTurn({ role: 'assistant', ...choice.message })),
    finishReason: (body) => body.choices?.[0]?.finish_reason,
  },
  responses: {
    request: (body) => [turn('system', blocks(body.instructions)), ...listOf(body.input).map(responsesTurn)],
    reply: (body) => listOf(body.output).map(responsesTurn),
    finishReason: (body) => body.incomplete_details?.reason,
  },
  messages: {
    request: (body) => [
      turn('system', blocks(body.system)),
      ...listOf(body.messages).map((message) => turn(message.role, blocks(message.content))),
    ],
    reply: (body) => [turn('assistant', blocks(body.content))],
    finishReason: (body) => body.stop_reason,
  },
  gemini: {
    request: (body) => [
      geminiTurn(body.systemInstruction ?? body.system_instruction ?? {}, 'system'),
      ...listOf(body.contents ?? body.content).map((content) => geminiTurn(content)),
    ],
    reply: (body) => listOf(body.candidates).map((candidate) => geminiTurn(candidate.content ?? {}, 'assistant')),
    finishReason: (body) => body.candidates?.[0]?.finishReason ?? body.promptFeedback?.blockReason,
  },
  converse: {
    request: (body) => [
      turn('system', converseBlocks(body.system)),
      ...listOf(body.messages).map((message) => turn(message.role, converseBlocks(message.content))),
    ],
    reply: (body) => [turn('assistant', converseBlocks(body.output?.message?.content))],
    finishReason: (body) => body.stopReason,
  },
};

const spoken = (turns) => turns.filter((each) => each.parts.length > 0);

export const requestTurns = (dialect, body) => spoken(DIALECTS[dialect].request(body));
export const replyTurns = (dialect, body) => spoken(DIALECTS[dialect].reply(body));
export const finishReasonOf = (dialect, body) => textOf(DIALECTS[dialect].finishReason(body));

/** Returns whether the request asks a model for an answer, as a request for embeddings does not. */
export function asksForAnswer(dialect, body) {
  return Boolean(dialect === 'responses' || body.messages || body.contents);
}

/** Returns the path and the body with which another model gets the same request, for a whole reply. */
export function resendTo(model, dialect, request) {
  if (dialect === 'converse') return { path: `/model/${encodeURIComponent(model)}/converse`, body: request };
  if (dialect === 'gemini') {
    const { model: _, ...body } = request;
    return { path: `/v1beta/models/${model.split('/').map(encodeURIComponent).join('/')}:generateContent`, body };
  }
  const { stream, stream_options, background, ...body } = request;
  return { path: dialect === 'chat' ? '/v1/chat/completions' : `/v1/${dialect}`, body: { ...body, model } };
}
