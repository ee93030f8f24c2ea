// Each seller gets one table. Its name is a provider type's label, if it has a type; both Azure types share one.
//   host    matches the host of a base-url that belongs to the seller
//   genai   its providers in genai-prices; the first that has a name wins
//   pi      its file in pi-ai, which is newer and so wins over genai-prices
//   skip    matches names that a source lists wrongly, or that take their maker's price
export const SELLERS = {
  anthropic: { host: /api\.anthropic\.com/, genai: ['anthropic'], pi: 'anthropic' },
  arcee: { host: /api\.arcee\.ai/, genai: ['arcee'] },
  avian: { host: /api\.avian\.io/, genai: ['avian'] },
  azure: {
    host: /.+\.(openai|cognitiveservices|services\.ai)\.azure\.com/,
    genai: ['azure', 'x-ai', 'moonshotai', 'deepseek'],
    pi: 'azure',
    skip: /^(gpt-|o\d|text-embedding|(ada|babbage|curie|davinci)$)|:free$/,
  },
  baseten: { host: /inference\.baseten\.co/, genai: ['baseten'], pi: 'baseten' },
  bedrock: {
    host: /bedrock-(runtime|mantle)\..+\.(amazonaws\.com|api\.aws)/,
    genai: ['aws'],
    pi: 'amazon-bedrock',
    // Claude before 4.5 has no regional surcharge, so it keeps its own rows.
    skip: /openai\.gpt-\d|anthropic\.(?!claude-(3|(opus|sonnet)-4-(1-)?2025))/,
  },
  cerebras: { host: /api\.cerebras\.ai/, genai: ['cerebras'], pi: 'cerebras' },
  cloudflare: { host: /api\.cloudflare\.com/, genai: ['cloudflare'], pi: 'cloudflare-workers-ai' },
  cohere: { host: /api\.cohere\.(ai|com)/, genai: ['cohere'] },
  databricks: { host: /.+\.(databricks\.com|azuredatabricks\.net)/, genai: ['databricks'] },
  deepseek: { host: /api\.deepseek\.com/, genai: ['deepseek'], pi: 'deepseek' },
  doubleword: { host: /api\.doubleword\.ai/, genai: ['doubleword'] },
  fireworks: { host: /api\.fireworks\.ai/, genai: ['fireworks'], pi: 'fireworks' },
  gemini: { host: /generativelanguage\.googleapis\.com/, genai: ['google'], pi: 'google', skip: /^claude|-maas$/ },
  groq: { host: /api\.groq\.com/, genai: ['groq'], pi: 'groq' },
  huggingface: { host: /router\.huggingface\.co/, genai: [], pi: 'huggingface' },
  meta: { host: /api\.meta\.ai/, genai: ['meta'], pi: 'meta' },
  minimax: { host: /api\.minimaxi?\.(io|com)/, genai: ['minimax'], pi: 'minimax' },
  mistral: { host: /(api|codestral)\.mistral\.ai/, genai: ['mistral'], pi: 'mistral', skip: /:free$/ },
  moonshot: { host: /api\.moonshot\.(ai|cn)/, genai: ['moonshotai'], pi: 'moonshotai' },
  novita: { host: /api\.novita\.ai/, genai: ['novita'] },
  openai: { host: /(.+\.)?api\.openai\.com/, genai: ['openai'], pi: 'openai', skip: /^gpt-oss/ },
  openrouter: { host: /(.+\.)?openrouter\.ai/, genai: ['openrouter'], pi: 'openrouter', skip: /^[^/]*$|:batch$/ },
  ovhcloud: { host: /.+\.ai\.cloud\.ovh\.net/, genai: ['ovhcloud'] },
  perplexity: { host: /api\.perplexity\.ai/, genai: ['perplexity'] },
  qwen: { host: /dashscope(-\w+)?\.aliyuncs\.com|.+\.maas\.aliyuncs\.com/, genai: [] },
  together: { host: /api\.together\.(ai|xyz)/, genai: ['together'], pi: 'together' },
  vercel: { host: /ai-gateway\.vercel\.sh/, genai: [], pi: 'vercel-ai-gateway' },
  vertex: { host: /(.+-)?aiplatform\.(\w+\.rep\.)?googleapis\.com/, genai: ['google'], skip: /^(?!.*-maas$)/ },
  voyage: { host: /api\.voyageai\.com/, genai: ['voyageai'] },
  xai: { host: /(.+\.)?api\.x\.ai/, genai: ['x-ai'], pi: 'xai' },
  xiaomi: { host: /api\.xiaomimimo\.com/, genai: [], pi: 'xiaomi' },
  zai: { host: /api\.z\.ai|open\.bigmodel\.cn/, genai: ['zai', 'zhipuai'], pi: 'zai' },
};
