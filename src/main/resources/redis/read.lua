-- Returns the value of each key after the first; empty where there is none.
local values = {}
for k = 2, #KEYS do
  values[k - 1] = redis.call('GET', KEYS[k]) or ''
end
return values
