-- Sets KEYS[2] to ARGV[2], to expire after ARGV[3] seconds.
-- Returns the previous value, or an empty string if there was none.
local before = redis.call('GET', KEYS[2]) or ''
redis.call('SET', KEYS[2], ARGV[2], 'EX', ARGV[3])
return {before}
