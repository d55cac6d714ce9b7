"""Every Redis key that Turnstream uses. Releases have stored data under these names, so never change one.

A part in braces is a hash tag: Redis Cluster keeps keys with the same tag on one node, so that one script
may use them together.
"""

import hashlib
import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Key:
    """A kind of key. Call it with a value for each %s to get one key's name."""

    template: str
    can_be_made_again: bool = False
    """If so, backups leave it out."""

    def __call__(self, *parts: object) -> str:
        return self.template % parts

    @property
    def pattern(self) -> str:
        """For SCAN."""
        return self.template.replace("%s", "*")

    @property
    def regex(self) -> str:
        return re.escape(self.template).replace("%s", "(.*)")


PREFIX = "ts:"

# The store itself
STORE = Key("ts:store")  # Its format, its partitions, its folder in the archive, and the secret that signs
ARCHIVE_URL = Key("ts:archive:url", can_be_made_again=True)  # Where the archive is
ARCHIVE_FAILURE = Key("ts:archive:failure", can_be_made_again=True)  # Set while archiving fails
FEED_STARTS = Key("ts:feed-starts", can_be_made_again=True)  # By partition, the last pointer that was trimmed
COPY = Key("ts:{ts:store}:copy", can_be_made_again=True)  # Its copy id. The tag keeps it on the node of STORE
REPLICAS = Key("ts:{ts:store}:replicas", can_be_made_again=True)  # How many have been confirming commands
RESTORING = Key("ts:restoring", can_be_made_again=True)  # Set while a restore is unfinished
RESTORING_LEASE = Key("ts:restoring:lease", can_be_made_again=True)  # Set while that restore is still running
REBUILD_WANTED = Key("ts:rebuild-wanted", can_be_made_again=True)  # The projections are out of date
REBUILDING = Key("ts:rebuilding", can_be_made_again=True)  # A keeper is seeing to that
SITE = Key("ts:site", can_be_made_again=True)  # The address in the links of the server that started last
DAMAGED = Key("ts:damaged", can_be_made_again=True)  # The matches that are set aside, and what is damaged
BACKUPS = Key(
    "ts:backups"
)  # A random word for each backup of this store, or of one that it was restored from
PACK = Key("ts:pack:%s")  # A content pack, by its hash
LAST_HEARTBEAT = Key("ts:{uptime}:beat")
OUTAGES = Key("ts:{uptime}:outages")

# A match, by its partition and its id
LOG = Key("ts:{%s}:log:%s")  # The stream of its events
SECRETS = Key("ts:{%s}:annex:%s")  # Its seed, and the names that came with an import
RECEIPTS = Key("ts:{%s}:answers:%s")  # First answers, by command. Also log ends, and its file in the archive
CHAT = Key("ts:{%s}:chat:%s")  # Each line's time and author. Its words are in the author's TEXTS
CHAT_RECEIPTS = Key("ts:{%s}:chat-answers:%s")
REMATCHES = Key("ts:{%s}:rematches:%s")  # A second stream, since nothing may follow the end in its log
ORDERS = Key("ts:{%s}:orders:%s")  # By seat. They stay out of the log until they act
OF_A_MATCH = (LOG, SECRETS, RECEIPTS, CHAT, CHAT_RECEIPTS, REMATCHES, ORDERS)

# A partition
PARTITION_MARK = Key("ts:{%s}:present", can_be_made_again=True)  # Missing if its node has lost its data
FEED = Key("ts:{%s}:feed", can_be_made_again=True)  # A pointer for each append
DUE = Key("ts:{%s}:due:%s", can_be_made_again=True)  # The matches that need a worker, by kind of work

# A player, by their id
PROFILE = Key("ts:player:{%s}:profile")
TOKENS = Key("ts:player:{%s}:tokens")
TEXTS = Key("ts:player:{%s}:texts")  # Chat lines and other typed text
NOTES = Key("ts:player:{%s}:notes")
SEEN = Key("ts:player:{%s}:seen")  # The version that they last saw of each match
OF_A_PLAYER = (PROFILE, TOKENS, TEXTS, NOTES, SEEN)
ERASED = Key("ts:player:{%s}:erased")  # All that a deletion leaves, so that the id is never used again

# Pointers to players. Each counts only while the player's own keys agree with it.
LOGIN = Key("ts:login:%s")  # The player who has this login
TOKEN = Key("ts:token:%s")  # The player whose token has this hash
ADDRESS = Key("ts:address:%s")  # The players who have confirmed the mail address that has this hash

# What players have deleted or revoked
REVOCATIONS = Key("ts:{revoked}:record")
ERASED_ON_DISK = Key(
    "ts:{revoked}:on-disk", can_be_made_again=True
)  # Deletions since Redis's files were written

# The operator's doing
BANS = Key("ts:bans")  # The ids of players and of addresses
REMOVED = Key("ts:removed")  # The ids of matches
OPERATOR_RECORD = Key("ts:operator-record")

# What is stored for whom
USAGE = Key("ts:{usage}:totals", can_be_made_again=True)  # Bytes, by player and by address
USAGE_OF = Key("ts:{usage}:of:%s:%s", can_be_made_again=True)  # Who pays what for a match, group or account

# Who is watching
WATCHING = Key("ts:watching:%s", can_be_made_again=True)  # A player's open streams
WEB_PROCESS = Key("ts:web-process:%s", can_be_made_again=True)  # Set while it is alive and has streams

# A class or a tournament, by its partition and its id
GROUP_LOG = Key("ts:{%s}:group-log:%s")
GROUP_RECEIPTS = Key("ts:{%s}:group-answers:%s")
GROUPS_DUE = Key("ts:{%s}:groups-due", can_be_made_again=True)  # Those that the keeper must look at
GROUPS_OF_PLAYER = Key("ts:groups-of:%s")  # Those that they host or have entered
OLD_GROUP = Key("ts:group:%s")  # Only in store format 1

# Notices
OUTBOX = Key("ts:{outbox}:due")
OUTBOX_TRIES = Key("ts:{outbox}:tries")
OUTBOX_ADDED = Key("ts:{outbox}:added:%s")  # Keeps a notice from being added twice
OUTBOX_SENDING = Key("ts:{outbox}:sending:%s", can_be_made_again=True)  # A worker is sending this message
OUTBOX_LAST_TURN = Key("ts:{outbox}:last-turn:%s", can_be_made_again=True)  # A player's latest mail of a turn
OUTBOX_HELD_BACK = Key("ts:{outbox}:held:%s:%s", can_be_made_again=True)  # A webhook has asked for a pause

# Projections. All the keys of one begin with PROJECTION(its name). A rebuild writes a new generation of them
# beside the one in use, so the next part of each is its generation: empty text, or a random word and a colon.
PROJECTION = Key("ts:view:%s:", can_be_made_again=True)
GENERATIONS = Key("ts:view:%s:generations", can_be_made_again=True)  # The one in use, and the one being built
CHECKPOINT = Key("ts:view:%s:%scheckpoint", can_be_made_again=True)
FAILED_FROM = Key("ts:view:%s:%sfailed-from", can_be_made_again=True)  # For each failed match, the first seq
FAILED_SINCE = Key("ts:view:%s:%sfailed-since", can_be_made_again=True)  # And when it first failed
SUMMARIES = Key("ts:view:{list}:%ssummaries", can_be_made_again=True)  # By match
LISTED_ON = Key("ts:view:{list}:%slisted-on", can_be_made_again=True)  # Each unfinished match's lists
LISTED_GAMES = Key("ts:view:{list}:%sgames", can_be_made_again=True)
MATCH_INDEX = Key("ts:view:{list}:%sby:%s", can_be_made_again=True)  # By who may see, player, status and game
PUBLIC_PLAYERS = Key("ts:view:{list}:%snamed:%s", can_be_made_again=True)  # By a short hash of the name
PLAYER_MATCHES = Key("ts:view:{list}:%splayer:%s:%s", can_be_made_again=True)  # By player and shelf
PLAYER_RESULTS = Key("ts:view:{careers}:%sof:%s", can_be_made_again=True)
GAME_TOTALS = Key("ts:view:{totals}:%sgame:%s", can_be_made_again=True)
GAME_DAYS = Key("ts:view:{totals}:%sdays:%s", can_be_made_again=True)  # Those on which a match ended
OPENING_LINES = Key("ts:view:{openings}:%slines:%s", can_be_made_again=True)  # By game and content
OPENING_KINDS = Key("ts:view:{openings}:%skinds:%s", can_be_made_again=True)  # Their tables and results
OPENING_MOVES = Key("ts:view:{openings}:%smoves:%s", can_be_made_again=True)  # Each move's action and label
RATED_RESULTS = Key("ts:view:{ratings}:%sgame:%s", can_be_made_again=True)

# Caches
CACHE = Key("ts:cache:%s", can_be_made_again=True)
SNAPSHOTS = Key("ts:cache:snapshots:%s:%s", can_be_made_again=True)  # By match and the code's fingerprint
REVIEWED = Key("ts:cache:reviewed", can_be_made_again=True)  # The code that running matches were last held to
LISTING = Key("ts:cache:listing:%s:%s", can_be_made_again=True)  # A player's matches as a first page had them
BOT_THINKING = Key("ts:cache:thinking:%s", can_be_made_again=True)  # A worker has taken this match's bot
REQUESTS_TO_RETURN = Key("ts:cache:returning:%s", can_be_made_again=True)  # Of a class's pupils
SHORT_LINK = Key("ts:cache:short-link:%s", can_be_made_again=True)  # The class that a projector is showing
COACH_WANTED = Key("ts:cache:{coach}:wanted", can_be_made_again=True)  # Reviews and tries, in the order to do
COACH_ASKER = Key("ts:cache:{coach}:asker:%s", can_be_made_again=True)  # When their next request would be due
COACH_CLAIM = Key("ts:cache:coach:claim:%s", can_be_made_again=True)  # A worker has taken this request
COACH_ANSWER = Key("ts:cache:coach:answer:%s", can_be_made_again=True)
LOGIN_LOCK = Key("ts:cache:login:%s", can_be_made_again=True)  # Held while a login changes hands
REPLICA_PROBE = Key("ts:cache:replicated:%s", can_be_made_again=True)  # Written so that WAIT has a write

# In the queues' Redis, beside RQ's own keys
RATE_LIMITS = Key("ts:limits%s", can_be_made_again=True)
JOB_REQUESTED = Key("rq:nudged:%s-%s", can_be_made_again=True)  # By kind of work and store
WRITE_PROBE = Key("rq:room", can_be_made_again=True)  # Written to see whether Redis is full

# Not a key: the channel on which appends are published, by store
CHANNEL = Key("ts:live:%s", can_be_made_again=True)

ALL = tuple(each for each in list(globals().values()) if isinstance(each, Key))

_MADE_AGAIN = re.compile("|".join(each.regex for each in ALL if each.can_be_made_again))


def of_address(address: str) -> str:
    return ADDRESS(hashlib.sha256(address.lower().encode()).hexdigest())


def can_be_made_again(key: str) -> bool:
    """False for a key that is not known here, which may be a later release's."""
    return bool(_MADE_AGAIN.match(key))
