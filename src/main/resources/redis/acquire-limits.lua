-- KEYS, for each claim: requests, tokens, slots. ARGV: the tokens wanted; then for each claim rpm, tpm and
-- max-concurrent, 0 where there is none; then for each claim the tokens that must be left.
-- Returns nothing, or the claim and limit that refused, and the wait.
-- Returns 'unknown' if slots are wanted and Redis has lost this replica, and so its slots too.
local wanted = tonumber(ARGV[2])
local claims = (#KEYS - 1) / 3
for c = 0, claims - 1 do
  local k, a = 2 + 3 * c, 3 + 3 * c
  local rpm, tpm, slots = tonumber(ARGV[a]), tonumber(ARGV[a + 1]), tonumber(ARGV[a + 2])
  if slots > 0 and not alive(me) then
    return {'unknown'}
  end
  if tpm > 0 then
    local short = math.min(tonumber(ARGV[3 + 3 * claims + c]), tpm) - level(KEYS[k + 1], tpm)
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
for c = 0, claims - 1 do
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
