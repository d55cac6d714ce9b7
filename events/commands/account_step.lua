-- One change to a player's keys: all of it if its conditions hold, or else none. See account_steps.py.
local profile, tokens, notes, erased = KEYS[1], KEYS[2], KEYS[4], KEYS[#KEYS]
local step = cjson.decode(ARGV[1])

local exists = redis.call('HEXISTS', profile, 'name') == 1
if exists and step.creates then return {'changed'} end
if not exists and (not step.creates or redis.call('EXISTS', erased) == 1) then return {'deleted'} end
if step.asked_by ~= '' and redis.call('HEXISTS', tokens, step.asked_by) == 0 then return {'signed out'} end
for field, value in pairs(step.expects) do
  if (redis.call('HGET', profile, field) or '') ~= value then return {'changed'} end
end
for match, text in pairs(step.expects_notes) do
  if (redis.call('HGET', notes, match) or '') ~= text then return {'changed'} end
end
if step.holds ~= cjson.null then
  if redis.call('HLEN', tokens) ~= #step.holds then return {'changed'} end
  for _, token in ipairs(step.holds) do
    if redis.call('HEXISTS', tokens, token) == 0 then return {'changed'} end
  end
end
if step.most_tokens > 0 and redis.call('HLEN', tokens) >= step.most_tokens then return {'full'} end

local revoked = step.drops
for _, token in ipairs(revoked) do redis.call('HDEL', tokens, token) end
if step.signs_out or step.erases then
  if step.asked_by == '' or redis.call('HGET', profile, 'webhook_by') ~= step.asked_by then
    redis.call('HDEL', profile, 'webhook', 'webhook_secret', 'webhook_by')
  end
  for _, token in ipairs(redis.call('HKEYS', tokens)) do
    if step.erases or token ~= step.asked_by then
      redis.call('HDEL', tokens, token)
      revoked[#revoked + 1] = token
    end
  end
end
if step.erases then
  redis.call('DEL', unpack(KEYS))
  if not step.frees_id then redis.call('SET', erased, 1) end
end
for _, key in ipairs(KEYS) do
  for field, value in pairs(step.writes[key] or {}) do redis.call('HSET', key, field, value) end
end
return {'done', unpack(revoked)}
