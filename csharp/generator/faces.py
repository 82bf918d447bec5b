"""How each event and struct of the C headers shows in C#. docs/csharp.md says how to add to this."""

# GATHER_EVENT_X: the C# event, and the fields of GatherEvent that it carries. `new=old` renames a
# field. A number that is renamed to `is_...` becomes a bool.
EVENTS = {
    "JOINED": "Joined player_id name=text",
    "SYNCED": "Synced",
    "DISCONNECTED": "Disconnected reason text retry_ms",
    "SETTINGS": "SettingsChanged session",
    "CATALOG": "CatalogChanged",
    "NOTICE": "NoticeReceived topic=reason text",
    "PLACED": "Placed reason space position yaw",
    "REFUSED": "Refused request reason text",
    "STATUS": "StatusReported player_id text",
    "DONE": "RequestDone request",
    "TRANSFER": "TransferStarted world=text",
    "PLAYER_ENTERED": "PlayerEntered player",
    "PLAYER_LEFT": "PlayerLeft player",
    "PLAYER_MOVED": "PlayerMoved player_id position yaw",
    "PLAYER_TELEPORTED": "PlayerTeleported player_id position yaw",
    "PLAYER_UPDATED": "PlayerUpdated player",
    "EQUIPMENT": "EquipmentChanged player",
    "COSMETICS": "CosmeticsChanged player",
    "TOOL_SHOWN": "ToolShown player_id item slot resource_id",
    "TOOL_HIDDEN": "ToolHidden player_id slot",
    "CHAT": "ChatReceived player_id text",
    "LEVEL_GAINED": "LevelGained player_id skill level",
    "BODY_LOST": "BodyLost player_id sequence",
    "DRAWN": "DrawnChanged player_id drawn",
    "BODY_POSE": "BodyReceived player_id body sequence time_ms",
    "HAND_POSE": "HandsReceived player_id hands drawn",
    "TRADE_REQUESTED": "TradeRequested player_id",
    "TRADE_OPENED": "TradeOpened player_id revision=sequence",
    "TRADE_UPDATED": "TradeUpdated player_id revision=sequence",
    "TRADE_ACCEPTED": "TradeAccepted player_id revision=sequence",
    "TRADE_CLOSED": "TradeClosed player_id reason",
    "CALL_RESULT": "CallReturned name=text json",
    "RESOURCE_ENTERED": "ResourceEntered resource",
    "RESOURCE_LEFT": "ResourceLeft resource",
    "RESOURCE_MOVED": "ResourceMoved resource",
    "RESOURCE_DEPLETED": "ResourceDepleted resource",
    "RESOURCE_RESPAWNED": "ResourceRespawned resource",
    "GROUND_ITEM_ENTERED": "GroundItemEntered ground_item",
    "GROUND_ITEM_LEFT": "GroundItemLeft ground_item",
    "FIXTURE_ENTERED": "FixtureEntered fixture",
    "FIXTURE_LEFT": "FixtureLeft fixture",
    "CRAFTING_STARTED": "CraftingStarted recipe count=quantity",
    "CRAFTING_STOPPED": "CraftingStopped reason",
    "CRAFTING_FAILED": "CraftingFailed recipe",
    "SHOP_OPENED": "ShopOpened",
    "SHOP_STOCK": "ShopStockChanged item stock=quantity",
    "SHOP_CLOSED": "ShopClosed reason",
    "OBJECT_ENTERED": "ObjectEntered object",
    "OBJECT_LEFT": "ObjectLeft object",
    "OBJECT_OWNED": "ObjectOwned object owner_id=player_id",
    "OBJECT_MOVED": "ObjectMoved object",
    "OBJECT_OFFERED": "ObjectOffered object owner_id=player_id",
    "GAME_MESSAGE": "MessageReceived player_id topic=reason json",
    "BLOCK": "BlockChanged player_id name=text is_blocked=quantity",
    "REPORTED": "Reported player_id report_id=sequence",
    "BAG": "BagChanged index=slot item quantity",
    "BANK": "BankChanged item quantity",
    "SKILL": "SkillChanged skill level xp",
    "COSMETIC_OWNED": "CosmeticOwnedChanged cosmetic is_owned=quantity",
    "GATHERING_STARTED": "GatheringStarted resource_id",
    "GATHERING_STOPPED": "GatheringStopped reason",
    "ITEM_GAINED": "ItemGained item quantity",
    "XP_GAINED": "XpGained skill xp",
    "SWING_LANDED": "SwingLanded resource_id",
    "VOICE_STATE": "VoiceStateChanged",
}

# The next four become classes that show the present. Each row has the property of GatherClient,
# and the function that finds one.

# Found by id, and listed by the functions ..._count and ..._at.
IN_RANGE = {
    "GatherPlayer": ("Players", "gather_player"),
    "GatherResource": ("Resources", "gather_resource"),
    "GatherGroundItem": ("GroundItems", "gather_ground_item"),
    "GatherFixture": ("Fixtures", "gather_fixture"),
    "GatherObject": ("Objects", "gather_object"),
}

# Found by number, in the GatherTable that is named as the property is.
CATALOG = {
    "GatherSkill": ("Skills", "gather_skill"),
    "GatherSpace": ("Spaces", "gather_space"),
    "GatherItem": ("Items", "gather_item"),
    "GatherKind": ("Kinds", "gather_kind"),
    "GatherCosmetic": ("Cosmetics", "gather_cosmetic"),
    "GatherStation": ("Stations", "gather_station"),
    "GatherRecipe": ("Recipes", "gather_recipe"),
}

# A client has one of each,
ALWAYS = {
    "GatherSession": ("Session", "gather_session"),
    "GatherVoiceState": ("VoiceState", "gather_voice_state"),
}

# or one at times.
AT_TIMES = {
    "GatherGame": ("Game", "gather_game"),
    "GatherShop": ("Shop", "gather_shop"),
    "GatherTrade": ("Trade", "gather_trade"),
}

# Classes that are fields of those.
PARTS = ["GatherOffer"]

# These are copied into read-only structs.
RECORDS = [
    "GatherAmount", "GatherBodyStats", "GatherPresence", "GatherStack", "GatherStats",
    "GatherVoiceSpeaker", "GatherVoiceStats", "GatherWare", "GatherRigBone", "GatherRigClipInfo",
    "GatherRigClipRoot", "GatherRigMatch", "GatherRigMorph", "GatherRigSkeletonInfo",
]

# These are written in csharp/src, in a file that uses each of their fields.
BY_HAND = [
    "GatherBodyPose", "GatherClientDef", "GatherFace", "GatherGrip", "GatherHandPose",
    "GatherTransform", "GatherVoiceDef", "GatherVoiceFrame", "GatherRigAvatarDef", "GatherRigError",
    "GatherRigFitDef", "GatherRigFitting", "GatherRigHanging", "GatherRigItem", "GatherRigLocal",
    "GatherRigMapping", "GatherRigMatchDef", "GatherRigPartDef", "GatherRigWeight",
]

# A struct that is only a list, and its array.
LISTS = {"GatherAmounts": "at"}

# The field that says how long a list is, unless that of `wares` is `ware_count`, or else `count`.
COUNTS = {"level_xp": "level_max"}

# Numbers that stand for an entry of the catalog, by their names.
NUMBERS = {
    "builds": "GatherStation", "cosmetic": "GatherCosmetic", "cosmetics": "GatherCosmetic",
    "currency": "GatherItem", "item": "GatherItem", "kind": "GatherKind", "leads_to": "GatherSpace",
    "recipe": "GatherRecipe", "skill": "GatherSkill", "space": "GatherSpace",
    "stations": "GatherStation", "tool_item": "GatherItem",
}

# No other thread may dispose of these during a call. So their calls, of which a frame has thousands,
# do without the two atomic operations that passing a SafeHandle costs. Each has the class whose
# Pointer is passed instead.
ON_ONE_THREAD = {
    "GatherClient": "NativeHandle", "GatherRigAvatar": "GatherRigAvatar", "GatherRigOutfit": "NativeHandle",
}

INTERNAL_ENUMS = ["GatherEventType", "GatherResult", "GatherTable"]

# Functions that C# does without, and why.
UNUSED = {
    "gatherrig_anchor_bind": "GatherRigAvatar keeps its own list, so no exception crosses C",
    "gatherrig_anchor_unbind": "likewise",
    "gatherrig_anchor_publish": "likewise",
}
