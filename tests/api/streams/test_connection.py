import gzip
import socket
from concurrent.futures import ThreadPoolExecutor
from random import Random

from api.streams.connection import GZIP_HEADER, Connection, deflated


def test_a_reader_that_takes_nothing_holds_up_no_send_and_loses_nothing():
    near, far = socket.socketpair()
    connection, long = Connection(far, False, True, b"first"), Random(1).randbytes(3_000_000)
    rest = connection.send(long)
    assert rest
    with near, near.makefile("rb") as received, ThreadPoolExecutor() as pool:
        read = pool.submit(received.read)
        connection.send_rest(rest)
        connection.close(b"last")
        assert gzip.decompress(GZIP_HEADER + deflated(b"first") + read.result()) == b"first" + long + b"last"


def test_a_hang_up_is_noticed_without_a_write():
    near, far = socket.socketpair()
    connection = Connection(far, True, False, b"")
    assert (connection.send(b"hello"), near.recv(99)) == (b"", b"5\r\nhello\r\n")
    assert not connection.has_hung_up()
    near.close()
    assert connection.has_hung_up()
    connection.drop()
