-- Keeps this replica alive, and proves that the other scripts could run. ARGV: how long it is to count as alive, in
-- milliseconds. KEYS: an unused key of each kind that the other scripts use.
-- Returns 'unknown' if Redis has no live replica of this name, as after it was emptied.

-- A full Redis judges a script by its first write, so that must be one which it refuses.
for k = 2, #KEYS do
  redis.call('SET', KEYS[k], 0, 'EX', 1)
  redis.call('PEXPIRE', KEYS[k], 0)
end
-- An ACL can deny single commands, so each is tried.
local key = KEYS[2]
redis.call('INCR', key)
redis.call('INCRBY', key, 1)
redis.call('GET', key)
redis.call('PTTL', key)
redis.call('EXPIRE', key, 0)
redis.call('HSET', key, me, 0)
redis.call('HMGET', key, me)
redis.call('HGETALL', key)
release(key, '1')

redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, whole(now))
-- These were written while Redis's own clock was ahead. A replica that is still alive joins again.
redis.call('ZREMRANGEBYSCORE', KEYS[1], whole(now + 86400000), '+inf')
if not alive(me) then
  return {'unknown'}
end
redis.call('ZADD', KEYS[1], whole(now + ARGV[2]), me)
return {}
