-- ARGV: a value for KEYS[2], and its seconds to live. Returns the value before; empty if there was none.
local before = redis.call('GET', KEYS[2]) or ''
redis.call('SET', KEYS[2], ARGV[2], 'EX', ARGV[3])
return {before}
