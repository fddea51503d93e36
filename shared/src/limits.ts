/** Every bound on a node's queues, waits and sizes. The manual's table is made from it. */
export const DEFAULT_LIMITS = {
  // Input and patches
  /** Steps that a hero may save up while its input is late. */
  creditTicks: 6,
  /** Input frames that may wait beyond those steps. Older ones are dropped. */
  spareFrames: 2,
  /** Input frames that are kept between two ticks. */
  bufferedFrames: 64,
  /** Overdue ticks that are run at once. Any further time is dropped. */
  catchUpTicks: 6,
  /** How often state is sent. Arrivals and refusals are also sent at once. */
  patchesPerSecond: 20,
  /** How long the patches of a link with no hero may wait to be sent. */
  idlePatchMs: 250,
  /** How long a room that the hero has left is still sent promptly, for the transition. */
  watchMs: 3000,

  // Sockets
  /** The largest frame. A larger one closes its socket. */
  frameBytes: 4096,
  /** Frames on one socket, on average. */
  framesPerSecond: 150,
  /** Frames at once, as after a stall. More closes the socket. */
  frameBurst: 600,
  /** Unsent bytes on one socket. More closes it. */
  backlogBytes: 512 * 1024,
  /** Links on one socket. More are refused. */
  channelsPerSocket: 16,
  /** The time to open a first channel, or to finish Colyseus's handshake. */
  joinMs: 5000,
  /** How long a socket with no channel stays open. Keep it well over 5 s. */
  idleSocketMs: 15_000,
  /** A socket that is silent for this long is pinged. Two missed pings end it. */
  pingMs: 3000,
  /** The time for a socket, or the database, to close politely. */
  closeMs: 2000,

  // Links
  /** The time to use a seat. */
  seatMs: 10_000,
  /** The time to say `ready`. A player who is late stays in the new room. */
  readyMs: 30_000,
  /** How long a hero plays on after its client has gone. Twice that in the air. */
  lingerMs: 3000,
  /** Messages that wait for a link to be ready. The oldest are dropped, seats last. */
  queuedMessages: 64,
  /** Links of one player to rooms that it may enter soon. */
  spareLinks: 2,
  /** Such links to one room. Further players get a seat when they cross or, in a crowd that will fill it, a link to another copy. */
  spareLinksPerRoom: 64,
  /** A spare link that is not asked for again in this time is closed. */
  spareMs: 12_000,
  /** How long before a running hero would reach a gate its link is made. From then on its room does not move to another node. */
  linkAheadMs: 1250,

  // Seams
  /** How far from its hero a client is sent the rooms across seams. */
  sightTiles: 20,
  /** Such rooms for one client, nearest first. Keep it 4 under `channelsPerSocket`. */
  sightLinks: 8,
  /** Clients that see one room across seams. Others are shown another copy. */
  watchersPerRoom: 256,
  /** How near a seam a hero must be for a place to be held beyond it. */
  placeTiles: 6,
  /** How long a hero plays on while its crossing is written, and its input is awaited. */
  seamWaitMs: 1000,
  /** How long the room that a hero has left goes on showing it. */
  seamGhostMs: 500,

  // Entities
  /** In a room with more entities, a client is sent only those that it can see. */
  sightEntities: 64,
  /** Steps of a room's path searches in one tick. A step is about one cell. */
  searchSteps: 1000,
  /** A path search gives up after this many places. */
  pathSpots: 20_000,
  /** A search toward another scene gives up after this many gates. */
  routeGates: 4096,
  /** How often a room looks up where a hunted player is. */
  trailMs: 1000,
  /** Absent players that one room keeps track of. */
  trailsPerRoom: 32,
  /** The furthest that `seenBy` goes back in time. */
  rewindMs: 500,
  /** Entities that follow one hero. */
  followers: 8,
  /** How long an entity goes on crossing through rooms that have no player. */
  wanderMs: 30_000,
  /** How late `seenBy` assumes that clients draw. Keep it equal to theirs. */
  interpolationMs: 100,

  // Crossings
  /** How long a place is held for a crossing. */
  holdMs: 10_000,
  /** The time for a call to a room, or for a read. After that it is `unavailable`. */
  callMs: 5000,
  /** The time for one other node to answer. */
  peerCallMs: 2000,
  /** How often a call follows a room or a player that has moved. */
  hops: 8,
  /** Copies that are asked before a scene counts as `full`. */
  copyTries: 256,
  /** Scenes for which a player remembers the copy that it last left. */
  rememberedRooms: 8,
  /** How long a gate stays solid and silent after it has refused. */
  refusalMs: 1000,
  /** The wait between two times that a player gets unstuck within one room. */
  unstickMs: 10_000,
  /** Logins, gifts and moves that wait for one player. More are tried again. */
  queuedTurns: 8,
  /** The `retryMs` of a 503. */
  enterRetryMs: 250,

  // Rooms and saves
  /** The time between saves of a room that has changed. A crash can undo this much. */
  saveMs: 1000,
  /** The time for one try at a write. */
  writeMs: 5000,
  /** The wait between those tries. */
  writeRetryMs: 200,
  /** How long rooms play on without the database. Then they close. */
  outageMs: 30_000,
  /** How long an empty room stays open. */
  idleMs: 30_000,
  /** How often a room checks its deadlines. */
  sweepMs: 250,
  /** Rooms whose writes share one transaction. */
  batchRooms: 64,
  /** Connections to PostgreSQL. The lease has one more of its own. */
  databaseConnections: 10,

  // Parties and private copies
  /** Members of a party. It is never more than a room's capacity. */
  partySize: 8,
  /** How often a node reads its players' parties. */
  partyMs: 1000,
  /** A member who is not seen for this long is shown as offline. */
  partyOnlineMs: 3000,
  /** Once the lead has been offline for this long, any member may take over. */
  leadAwayMs: 60_000,
  /** How long a group gate waits for a member who is offline, or in another copy. */
  groupWaitMs: 10_000,
  /** The longest that a group gate waits for anyone. */
  groupGateMs: 30_000,
  /** A player who enters again this soon after it began to wait there goes on waiting. */
  groupKeptMs: 120_000,
  /** How far from a group gate a member may stand while it waits. */
  groupTiles: 4,
  /** Gates on the route to a friend. */
  friendGates: 32,
  /** The shortest time that an empty private copy is kept, whatever the game says. */
  keepLeastMs: 2000,
  /** The same, while one of its owners is offline in it. */
  keepInhabitedMs: 300_000,
  /** How often a node looks for private copies to delete. */
  reapMs: 60_000,
  /** Private copies that are deleted in one transaction. */
  reapRooms: 256,

  // Rooms by key
  /** Characters in a key. */
  keyLength: 128,
  /** Ways back that a player remembers: one for each keyed scene that it has gone into. */
  waysBack: 4,
  /** The size of a generated map, as JSON. */
  mapBytes: 256 * 1024,
  /** Maps that are read or made to open one room, with its neighbours across seams. */
  mapsPerRoom: 64,
  /** Generated maps that a node remembers for those neighbours. */
  cachedMaps: 256,
  /** How long it remembers each. */
  mapCacheMs: 30_000,
  /** How long a generated map is kept if nobody enters its room. */
  unusedMapMs: 86_400_000,

  // Mail
  /** The size of a letter's payload, as JSON. */
  letterBytes: 16 * 1024,
  /** The size of the world's data, as JSON. */
  globalDataBytes: 64 * 1024,
  /** Letters from one room. More are refused as `rate`. */
  lettersPerSecond: 2000,
  /** Letters in one room's next write. More are refused as `backlog`. */
  unsavedLetters: 2048,
  /** Letters that are due for one receiver. More are refused as `backlog`. */
  mailboxLetters: 10_000,
  /** Letters that a receiver handles in one write. */
  mailBatch: 256,
  /** Receivers that a node calls at one time. */
  mailboxesAtOnce: 128,
  /** Receivers that wait for that call. Others are found in the database later. */
  waitingMailboxes: 10_000,
  /** The wait between tries at a letter. Up to eight times that for an old one. */
  mailRetryMs: 1000,
  /** How long a letter is tried if its handler fails. Then it is set aside. */
  mailPatienceMs: 5000,
  /** The same, for a letter that waits for another version of the game. */
  mailDeployMs: 600_000,
  /** How long a room stays open if it was opened only for mail. */
  mailIdleMs: 2000,
  /** How often the backlog is counted. */
  mailSurveyMs: 10_000,
  /** How often a node looks for mail if there has never been any, and for newly known kinds. */
  mailQuietMs: 60_000,

  // News and chat
  /** News that a node has yet to send. More is refused as `backlog`. */
  queuedNewsBytes: 1024 * 1024,
  /** How long news waits for another node, or for the database. */
  newsWaitMs: 500,
  /** How long a node keeps news for players who are between two rooms. */
  keptNewsMs: 10_000,
  /** How much of that news it keeps. */
  keptNewsBytes: 4 * 1024 * 1024,
  /** Items that wait for one client to load its scene. The oldest is dropped. */
  unsentNews: 256,
  /** Lines of the built-in chat that a player may send at once. */
  chatBurst: 5,
  /** The rate at which a player may send more. */
  chatLinesPerMinute: 30,

  // Nodes
  /** How long a node may be silent before others may take its rooms. */
  leaseMs: 3000,
  /** How often a node renews that lease. */
  renewMs: 1000,
  /** Players on one node. More are refused as `node-full`. */
  playersPerNode: 2000,
  /** A node takes no newcomers once ticks would use more of its time than this. */
  tickPercent: 50,
  /** The same for all of its work, once it has 32 players. */
  busyPercent: 90,
  /** The `retryMs` of a `node-full` refusal. */
  fullRetryMs: 2000,
  /** How far above the mean a node's count of players and rooms may be. */
  bandPercent: 20,
  /** Added to that allowance, so that small counts are treated as even. */
  bandSlack: 32,
  /** How long a node stays above the allowance before it moves rooms away. */
  unevenMs: 5000,
  /** Rooms that it moves at once, at every third renewal. */
  movingRooms: 48,
  /** Rooms for which a node remembers which node holds them. */
  cachedHolders: 10_000,
  /** How long a draining room waits for its crossings. */
  settleMs: 300,
  /** The time for a whole drain. Then the node stops anyway. */
  drainMs: 15_000,
  /** How long, after a lease, a new node waits for nodes that it cannot call to stop. */
  replaceMs: 15_000,
  /** Crossings that are kept in memory for `/admin`. */
  tracedCrossings: 10_000,

  // HTTP
  /** The size of a request's body. */
  bodyBytes: 16 * 1024,
  /** The time to send a request. */
  requestMs: 10_000,
  /** Characters in a player's name. */
  nameLength: 24,
  /** Characters in a player's id, and in a gift's key. */
  idLength: 128,
  /** The time for one of a game's routes to answer. After that the caller gets 504. */
  routeMs: 10_000,
  /** Requests to a game's routes from one address. */
  routesPerMinute: 600,
  /** New guests from one address. Also wrong admin or metrics tokens. */
  loginsPerMinute: 30,
  /** Entries, recalls of guests and requests to get unstuck from one address. */
  entersPerMinute: 600,
  /** Requests to `/api/party` from one address. */
  partyActionsPerMinute: 120,
  /** Failed tries at a party's code from one address. */
  partyGuessesPerMinute: 10,
  /** Renames, exports, erasures and takeovers of a guest's game from one address. */
  accountActionsPerMinute: 30,
  /** Sockets from one address. An IPv6 /64 counts as one address. */
  connectionsPerAddress: 128,
  /** Addresses that a node keeps counts for. The one idle for longest is forgotten. */
  trackedAddresses: 100_000,

  // Operators
  /** How long a kicked player cannot log in. */
  kickMs: 60_000,
  /** How long an operator's action stays on record: a year. */
  keepActionsMs: 365 * 86_400_000,

  // A game's code and data
  /** A hook, or a room's tick, is stopped after this. Up to four times that if CPU is short. */
  hookMs: 500,
  /** An async hook is logged as hanging after this, and a request that waits for one fails. */
  asyncHookMs: 5000,
  /** How long a hook that was stopped stays out of its room. */
  quarantineMs: 60_000,
  /** The size of a player's data, as JSON. */
  playerDataBytes: 16 * 1024,
  /** The size of a room's data, as JSON. */
  roomDataBytes: 64 * 1024,
  /** The size of an entity's data, as JSON. */
  entityDataBytes: 1024,
  /** The size of a game's message to a client, and of a gift. */
  messageBytes: 16 * 1024,
  /** Entities in one room. */
  entitiesPerRoom: 1024,
  /** The longest `lockInput`, and the longest scripted `delay`. */
  inputLockMs: 60_000,
};

export type Limits = typeof DEFAULT_LIMITS;
