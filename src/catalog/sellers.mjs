// Each seller gets one table. Its name is a provider type's label, if it has a type; both Azure types share one.
// The class KnownHosts has its hosts under the same name.
//   genai   its providers in genai-prices; the first that has a name wins
//   pi      its file in pi-ai, which is newer and so wins over genai-prices
//   skip    matches names that a source lists wrongly, or that take their maker's price
export const SELLERS = {
  anthropic: { genai: ['anthropic'], pi: 'anthropic' },
  arcee: { genai: ['arcee'] },
  avian: { genai: ['avian'] },
  azure: {
    genai: ['azure', 'x-ai', 'moonshotai', 'deepseek'],
    pi: 'azure',
    skip: /^(gpt-|o\d|text-embedding|(ada|babbage|curie|davinci)$)|:free$/,
  },
  baseten: { genai: ['baseten'], pi: 'baseten' },
  bedrock: {
    genai: ['aws'],
    pi: 'amazon-bedrock',
    // Claude before 4.5 has no regional surcharge, so it keeps its own rows.
    skip: /openai\.gpt-\d|anthropic\.(?!claude-(3|(opus|sonnet)-4-(1-)?2025))/,
  },
  cerebras: { genai: ['cerebras'], pi: 'cerebras' },
  cloudflare: { genai: ['cloudflare'], pi: 'cloudflare-workers-ai' },
  cohere: { genai: ['cohere'] },
  databricks: { genai: ['databricks'] },
  deepseek: { genai: ['deepseek'], pi: 'deepseek' },
  doubleword: { genai: ['doubleword'] },
  fireworks: { genai: ['fireworks'], pi: 'fireworks' },
  gemini: { genai: ['google'], pi: 'google', skip: /^claude|-maas$/ },
  groq: { genai: ['groq'], pi: 'groq' },
  huggingface: { genai: [], pi: 'huggingface' },
  meta: { genai: ['meta'], pi: 'meta' },
  minimax: { genai: ['minimax'], pi: 'minimax' },
  mistral: { genai: ['mistral'], pi: 'mistral', skip: /:free$/ },
  moonshot: { genai: ['moonshotai'], pi: 'moonshotai' },
  novita: { genai: ['novita'] },
  openai: { genai: ['openai'], pi: 'openai', skip: /^gpt-oss/ },
  openrouter: { genai: ['openrouter'], pi: 'openrouter', skip: /^[^/]*$|:batch$/ },
  ovhcloud: { genai: ['ovhcloud'] },
  perplexity: { genai: ['perplexity'] },
  qwen: { genai: [] },
  together: { genai: ['together'], pi: 'together' },
  vercel: { genai: [], pi: 'vercel-ai-gateway' },
  vertex: { genai: ['google'], skip: /^(?!.*-maas$)/ },
  voyage: { genai: ['voyageai'] },
  xai: { genai: ['x-ai'], pi: 'xai' },
  xiaomi: { genai: [], pi: 'xiaomi' },
  zai: { genai: ['zai', 'zhipuai'], pi: 'zai' },
};
