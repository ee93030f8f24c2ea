-- Registers this replica under a new name, with all the leases that it holds, and removes its former names.
-- KEYS[2..]: the keys of the leases.
-- ARGV[2]: how long the replica is to count as alive, in milliseconds.
-- ARGV[3]: its former names, separated by spaces.
-- ARGV[4..]: the amount of each lease.
redis.call('ZADD', KEYS[1], whole(now + ARGV[2]), me)
for former in string.gmatch(ARGV[3], '%S+') do
  redis.call('ZREM', KEYS[1], former)
end
for k = 2, #KEYS do
  lease(KEYS[k], ARGV[2 + k])
end
return {}
