-- Adds a lease that was granted elsewhere, with no check of a limit. KEYS: where it is held. ARGV: its amount.
for k = 2, #KEYS do
  lease(KEYS[k], ARGV[2])
end
return {}
