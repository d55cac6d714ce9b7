from contextlib import contextmanager


@contextmanager
def watching(presence, player, match_id):
    stream = presence.opened(player, match_id)
    yield
    presence.closed(stream)
