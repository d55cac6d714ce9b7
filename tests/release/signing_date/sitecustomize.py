"""Cookies and mailed links expire, so a server with this on its path checks them as of SIGNING_TIME."""

import os

from itsdangerous import TimestampSigner

TimestampSigner.get_timestamp = lambda _: int(os.environ["SIGNING_TIME"])
