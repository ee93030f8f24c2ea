-- ARGV: how long this replica is to count as alive, in milliseconds; the name that it had before, or nothing.
-- Returns whether it was known, which it is not after Redis was emptied.
redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, whole(now))
redis.call('ZREM', KEYS[1], ARGV[3])
local added = redis.call('ZADD', KEYS[1], whole(now + ARGV[2]), me)
return {added == 0 and 'known' or 'new'}
