-- Puts ARGV[2] at the head of the list in KEYS[2], whose items are joined by spaces, and removes the item ARGV[3].
-- The list keeps at most ARGV[4] items, and expires after ARGV[5] seconds.
local kept = {ARGV[2]}
for item in string.gmatch(redis.call('GET', KEYS[2]) or '', '%S+') do
  if item ~= ARGV[3] and #kept < tonumber(ARGV[4]) then
    kept[#kept + 1] = item
  end
end
redis.call('SET', KEYS[2], table.concat(kept, ' '), 'EX', ARGV[5])
return {}
