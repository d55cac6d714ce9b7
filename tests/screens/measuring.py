"""Shows a page's drawings one after another, through its own script, and measures each."""

from pathlib import Path

LAPTOP, PHONE = (1366, 768), (390, 844)

_SHOW_AND_MEASURE = Path(__file__).with_name("measure.js").read_text()


def open_page(visitors, match, size, is_live=False, **options):
    page = visitors.open("/healthz", match.person, *size, has_touch=size == PHONE, **options)
    if not is_live:
        # Never answered, so the page neither changes by itself nor says that it is not connected.
        page.add_init_script("window.fetch = () => new Promise(() => {})")
    page.goto(f"/matches/{match.id}")
    return page


def measure(pages, drawings):
    """For each page, a measurement of each drawing. The pages work at the same time."""
    for page in pages:
        page.evaluate(f"(text) => void (window.measured = ({_SHOW_AND_MEASURE})(text))", "\0".join(drawings))
    return [page.evaluate("window.measured") for page in pages]


def faults_in(measurements, size):
    return [
        f"{size[0]} px, event {each['version']}, {each['question']!r}: {fault}"
        for each in measurements
        for fault in each["faults"] + [f"{each['height']} px tall"] * (each["height"] > 2 * size[1])
    ]
