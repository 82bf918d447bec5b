-- The daily reward: shells once in each day of UTC, and more for each day in a row.

local SHELLS_A_DAY = 5
local STREAK_MAX = 7
local DAY_SECONDS = 86400

gather.rpc("claimDaily", function(player)
  local today = gather.time() // DAY_SECONDS
  local last = player:get("daily") or { day = 0, streak = 0 }
  -- With >=, a server's clock that is set back gives nobody a second reward.
  if last.day >= today then
    gather.refuse("Come back tomorrow.", "claimed")
  end
  local streak = last.day == today - 1 and math.min(last.streak + 1, STREAK_MAX) or 1
  player:set("daily", { day = today, streak = streak })
  player:exchange { give = { shells = SHELLS_A_DAY * streak } }
  return { shells = SHELLS_A_DAY * streak, streak = streak }
end)
