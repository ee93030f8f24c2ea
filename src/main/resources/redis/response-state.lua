-- Writes stored responses. KEYS[2] is the prefix of their keys, and ARGV[2] the id of the client key that they belong to.
-- Below that prefix, "owners" has each client key's bytes, "last-expiry" when its newest value expires, "expiry:<key>" when
-- each of its values expires, and "sizes:<key>" the bytes of each.
-- Which keys an eviction removes is known only here, so they cannot be declared. A cluster allows that within the script's own
-- slot, and all of them are in it, because the prefix has a hash tag there.
-- ARGV[3] is the operation, ARGV[4] the time to live in milliseconds, and ARGV[5] the most bytes in all.
local prefix, owner, operation = KEYS[2], ARGV[2], ARGV[3]
local expiry, maxBytes = whole(now + ARGV[4]), tonumber(ARGV[5])
local owners, lastExpiry = prefix .. 'owners', prefix .. 'last-expiry'

-- The time never moves back, because older values may have been put with a longer time to live.
local function extendLastExpiry()
  if tonumber(redis.call('ZSCORE', lastExpiry, owner) or 0) < tonumber(expiry) then
    redis.call('ZADD', lastExpiry, expiry, owner)
  end
end

-- Returns how many bytes this has freed.
local function remove(key, name)
  local size = tonumber(redis.call('HGET', prefix .. 'sizes:' .. key, name) or 0)
  redis.call('DEL', prefix .. name)
  redis.call('HDEL', prefix .. 'sizes:' .. key, name)
  redis.call('ZREM', prefix .. 'expiry:' .. key, name)
  if tonumber(redis.call('ZINCRBY', owners, whole(-size), key)) <= 0 then
    redis.call('ZREM', owners, key)
  end
  return size
end

-- ARGV[6..] are names. Returns those that have no value.
if operation == 'renew' then
  local missing = {}
  for i = 6, #ARGV do
    if redis.call('PEXPIREAT', prefix .. ARGV[i], expiry) == 1 then
      redis.call('ZADD', prefix .. 'expiry:' .. owner, expiry, ARGV[i])
    else
      missing[#missing + 1] = ARGV[i]
    end
  end
  if #missing < #ARGV - 5 then
    extendLastExpiry()
  end
  return missing
end

if operation == 'remove' then
  for i = 6, #ARGV do
    remove(owner, ARGV[i])
  end
  return {}
end

-- Nothing is put unless the name ARGV[6] is empty or has the value ARGV[7]. ARGV[8..] are names, sizes and values.
if ARGV[6] ~= '' and redis.call('GET', prefix .. ARGV[6]) ~= ARGV[7] then
  return {}
end

extendLastExpiry()
-- A key that has stopped writing never removes its own expired names, which would count against the limit for ever.
for _, idle in ipairs(redis.call('ZRANGEBYSCORE', lastExpiry, 0, whole(now), 'LIMIT', 0, 20)) do
  redis.call('DEL', prefix .. 'expiry:' .. idle, prefix .. 'sizes:' .. idle)
  redis.call('ZREM', owners, idle)
  redis.call('ZREM', lastExpiry, idle)
end
for _, name in ipairs(redis.call('ZRANGEBYSCORE', prefix .. 'expiry:' .. owner, 0, whole(now), 'LIMIT', 0, 100)) do
  remove(owner, name)
end
for i = 8, #ARGV, 3 do
  remove(owner, ARGV[i])
  redis.call('SET', prefix .. ARGV[i], ARGV[i + 2], 'PX', ARGV[4])
  redis.call('HSET', prefix .. 'sizes:' .. owner, ARGV[i], ARGV[i + 1])
  redis.call('ZADD', prefix .. 'expiry:' .. owner, expiry, ARGV[i])
  redis.call('ZINCRBY', owners, ARGV[i + 1], owner)
end

local total = 0
local sizes = redis.call('ZRANGE', owners, 0, -1, 'WITHSCORES')
for i = 2, #sizes, 2 do
  total = total + sizes[i]
end
while true do
  local largest = redis.call('ZRANGE', owners, -1, -1, 'WITHSCORES')
  if not largest[1] or (total <= maxBytes and tonumber(largest[2]) <= maxBytes / 2) then
    return {'put'}
  end
  local oldest = redis.call('ZRANGE', prefix .. 'expiry:' .. largest[1], 0, 0)[1]
  if oldest then
    total = total - remove(largest[1], oldest)
  else
    -- Redis itself has evicted this key's index.
    redis.call('ZREM', owners, largest[1])
    total = total - largest[2]
  end
end
