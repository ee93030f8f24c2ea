-- ARGV: how long this replica is to count as alive, in milliseconds; the name that it had before, or nothing.
-- Returns whether it was known and alive, which it is not after Redis was emptied.
local known = tonumber(redis.call('ZSCORE', KEYS[1], me) or 0) > now
-- First, because a full Redis judges a script by its first write, and this must fail when the others would.
redis.call('ZADD', KEYS[1], whole(now + ARGV[2]), me)
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, whole(now))
redis.call('ZREM', KEYS[1], ARGV[3])
return {known and 'known' or 'new'}
