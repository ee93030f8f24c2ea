-- Takes capacity for one call under the rate limits of all the owners, or of none.
-- KEYS[2..]: for each owner, its request counter, its token bucket, and its slots for concurrent calls.
-- ARGV[2]: the tokens to take.
-- ARGV[3..]: for each owner, its rpm, tpm and max-concurrent, with 0 for no limit. After those come, for each owner, the
-- tokens that its bucket must hold for the call to be admitted.
-- Returns an empty list if the call is admitted. Otherwise it returns the index of the owner that refused, the limit,
-- and the wait in milliseconds.
-- Returns 'unknown' if slots are needed and Redis has lost this replica, and with it the replica's slots.
local wanted = tonumber(ARGV[2])
local owners = (#KEYS - 1) / 3
for c = 0, owners - 1 do
  local k, a = 2 + 3 * c, 3 + 3 * c
  local rpm, tpm, slots = tonumber(ARGV[a]), tonumber(ARGV[a + 1]), tonumber(ARGV[a + 2])
  if slots > 0 and not alive(me) then
    return {'unknown'}
  end
  if tpm > 0 then
    local short = math.min(tonumber(ARGV[3 + 3 * owners + c]), tpm) - level(KEYS[k + 1], tpm)
    if short > 0 then
      return {whole(c), 'tpm', whole(math.ceil(short * 60000 / tpm))}
    end
  end
  if rpm > 0 and tonumber(redis.call('GET', KEYS[k]) or 0) >= rpm then
    -- A minute that began while Redis's clock was ahead must still end within a minute.
    if redis.call('PTTL', KEYS[k]) > 60000 then
      redis.call('PEXPIRE', KEYS[k], 60000)
    end
    return {whole(c), 'rpm', whole(redis.call('PTTL', KEYS[k]))}
  end
  if slots > 0 and leased(KEYS[k + 2]) >= slots then
    return {whole(c), 'slots', '0'}
  end
end
for c = 0, owners - 1 do
  local k, a = 2 + 3 * c, 3 + 3 * c
  if ARGV[a] ~= '0' and redis.call('INCR', KEYS[k]) == 1 then
    redis.call('PEXPIRE', KEYS[k], 60000)
  end
  if ARGV[a + 1] ~= '0' then
    debit(KEYS[k + 1], tonumber(ARGV[a + 1]), wanted)
  end
  if ARGV[a + 2] ~= '0' then
    lease(KEYS[k + 2], 1)
  end
end
return {}
