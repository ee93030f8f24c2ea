// Converts the models in pi-ai's catalog to rows.
import { round } from './table.mjs';

/** The cap that the source gives a model whose real cap it does not know. */
const PLACEHOLDER_CAP = 4096;

/** Returns a model's row, or nothing if it has no price. The source writes an unknown price as zero. */
export function piRow(model) {
  const { cost, contextWindow, maxTokens } = model;
  if (model.type === 'classifier' || !(cost.input > 0 || model.id.endsWith(':free'))) return undefined;
  const tiers = cost.tiers ?? [];
  const above = tiers[0]?.inputTokensAbove;
  return {
    name: model.id,
    aliases: [],
    // The source shortens a window to the point where its dearer rates begin.
    'context-window': contextWindow === above ? undefined : contextWindow || undefined,
    'max-output-tokens': maxTokens < contextWindow && maxTokens !== PLACEHOLDER_CAP ? maxTokens : undefined,
    modalities: model.input.length > 1 ? model.input : undefined,
    price: {
      standard: ratesOf(cost),
      'long-context': above && { 'above-tokens': above, rates: ratesOf(tiers.at(-1)) },
    },
  };
}

const ratesOf = (cost) => ({
  input: round(cost.input),
  output: round(cost.output),
  'cache-read': round(cost.cacheRead || undefined),
  // A figure below the input rate is a fee for storage alone, and not the price of a written token.
  'cache-write': cost.cacheWrite && cost.cacheWrite >= cost.input ? round(cost.cacheWrite) : undefined,
  'image-output': round(cost.imageOutput || undefined),
});
