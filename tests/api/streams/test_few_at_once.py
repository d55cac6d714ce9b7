from concurrent.futures import ThreadPoolExecutor
from threading import Event
from time import sleep

from api.streams.few_at_once import FewAtOnce


def test_no_more_work_at_once_than_there_are_places():
    taking_place, inside, counts = FewAtOnce(3, longest_seconds=60), set(), []

    def work(number):
        with taking_place():
            inside.add(number)
            counts.append(len(inside))
            sleep(0.002)
            inside.remove(number)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(work, range(100)))
    assert (len(counts), max(counts)) == (100, 3)


def test_work_that_hangs_loses_its_place():
    taking_place, has_begun, may_end = FewAtOnce(1, longest_seconds=0.05), Event(), Event()

    def hang():
        with taking_place():
            has_begun.set()
            return may_end.wait(30)

    with ThreadPoolExecutor() as pool:
        hung = pool.submit(hang)
        has_begun.wait()
        with taking_place():
            may_end.set()
    assert hung.result()
