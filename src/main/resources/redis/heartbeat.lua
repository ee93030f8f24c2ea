-- Keeps this replica alive, and proves that Redis would accept the other scripts.
-- KEYS[2..]: an unused key of each kind that the other scripts use, or none if the server is tested through another partition.
-- ARGV[2]: how long the replica is to count as alive, in milliseconds.
-- Returns 'unknown' if Redis has no live replica of this name, as after Redis was emptied.

-- A full Redis accepts or refuses a script by its first write, so the first write must be one that needs memory.
for k = 2, #KEYS do
  redis.call('SET', KEYS[k], 0, 'EX', 1)
  redis.call('PEXPIRE', KEYS[k], 0)
end
-- An ACL can deny single commands, so each command that limits and budgets need is tried.
local key = KEYS[2]
if key then
  redis.call('INCR', key)
  redis.call('INCRBY', key, 1)
  redis.call('GET', key)
  redis.call('PTTL', key)
  redis.call('EXPIRE', key, 0)
  redis.call('HSET', key, me, 0)
  redis.call('HMGET', key, me)
  redis.call('HGETALL', key)
  release(key, '1')
end

redis.call('ZREMRANGEBYSCORE', KEYS[1], 0, whole(now))
-- Scores more than a day ahead were written while Redis's clock was wrong. A replica that is alive joins again.
redis.call('ZREMRANGEBYSCORE', KEYS[1], whole(now + 86400000), '+inf')
if not alive(me) then
  return {'unknown'}
end
redis.call('ZADD', KEYS[1], whole(now + ARGV[2]), me)
return {}
