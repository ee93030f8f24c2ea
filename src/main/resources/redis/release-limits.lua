-- Releases a call's slots, and corrects its token buckets to what was really used.
-- KEYS and ARGV are laid out as for acquire-limits.lua, but ARGV[2] is the tokens used minus the tokens taken.
for c = 0, (#KEYS - 1) / 3 - 1 do
  local k, a = 2 + 3 * c, 3 + 3 * c
  if ARGV[a + 1] ~= '0' then
    debit(KEYS[k + 1], tonumber(ARGV[a + 1]), tonumber(ARGV[2]))
  end
  if ARGV[a + 2] ~= '0' then
    release(KEYS[k + 2], '1')
  end
end
return {}
