-- Returns the value of each of KEYS[2..], or an empty string for a key that has none.
local values = {}
for k = 2, #KEYS do
  values[k - 1] = redis.call('GET', KEYS[k]) or ''
end
return values
