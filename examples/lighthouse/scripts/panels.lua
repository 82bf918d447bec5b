-- The buttons by which a player in gatherd's own page makes this game's calls.

gather.on("joined", function(event)
  event.player:send("panel", {
    title = "The lighthouse",
    buttons = {
      { label = "Give the keeper wood", call = "giveWood" },
      { label = "Light the lamp", call = "lightLamp" },
      { label = "Daily reward", call = "claimDaily" },
      { label = "Best throwers", call = "leaderboard" },
    },
  })
end)
