-- Adds a lease that has already been granted, without checking a limit.
-- KEYS[2..]: the keys under which the lease is held.
-- ARGV[2]: its amount.
for k = 2, #KEYS do
  lease(KEYS[k], ARGV[2])
end
return {}
