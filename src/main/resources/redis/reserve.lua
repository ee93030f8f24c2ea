-- Money is in billionths of a dollar. KEYS, for each payer: spent in its budget's period, reserved.
-- ARGV: the amount; then for each payer its budget, and the least that it is known to have spent.
-- Returns nothing, or the payer that refused, and whether it has spent or only reserved its budget.
-- Returns 'unknown' if Redis has lost this replica, and so its reservations too.
if not alive(me) then
  return {'unknown'}
end
for p = 0, (#KEYS - 1) / 2 - 1 do
  local budget = tonumber(ARGV[3 + 2 * p])
  local spent = math.max(tonumber(redis.call('GET', KEYS[2 + 2 * p]) or 0), tonumber(ARGV[4 + 2 * p]))
  if spent >= budget then
    return {whole(p), 'spent'}
  elseif spent + leased(KEYS[3 + 2 * p]) >= budget then
    return {whole(p), 'reserved'}
  end
end
for p = 0, (#KEYS - 1) / 2 - 1 do
  lease(KEYS[3 + 2 * p], ARGV[2])
end
return {}
