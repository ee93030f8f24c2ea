-- Enters this replica under a new name, with all the leases that it holds. KEYS: the leases. ARGV: how long it is to
-- count as alive, in milliseconds; its former names, joined by spaces; then the amount of each lease.
redis.call('ZADD', KEYS[1], whole(now + ARGV[2]), me)
for former in string.gmatch(ARGV[3], '%S+') do
  redis.call('ZREM', KEYS[1], former)
end
for k = 2, #KEYS do
  lease(KEYS[k], ARGV[2 + k])
end
return {}
