-- Serves a batch of calls in order, each on its own terms: all of its buckets or none.
-- The result is the time, then two numbers for each call: see refusal().

local result = {now}
while argument < #ARGV do
  local operation = next_text()
  local draws = next_draws()
  local worst, wait = 0, 0
  if operation == 'give_back' then
    give_back(draws, next_number())
  else
    worst, wait = refusal(draws)
    if worst == 0 and operation == 'take' then
      spend(draws)
    end
  end
  result[#result + 1] = worst
  result[#result + 1] = wait
end
save_buckets()
return {clock, result}
