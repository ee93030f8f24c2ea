-- The defaults are for earlier rows, and for those that a replica of an earlier release still inserts.
-- cache_miss is the cause of a miss of the provider's prompt cache. wasted_usd is null if its price is unknown.
ALTER TABLE calls ADD COLUMN cache_miss TEXT NOT NULL DEFAULT '';
ALTER TABLE calls ADD COLUMN wasted_usd TEXT;

ALTER TABLE usage_totals ADD COLUMN prompt_cache_misses BIGINT NOT NULL DEFAULT 0;
ALTER TABLE usage_totals ADD COLUMN wasted_micros BIGINT NOT NULL DEFAULT 0;
ALTER TABLE usage_totals ADD COLUMN wasted_picos BIGINT NOT NULL DEFAULT 0;
