"""Shows a page's drawings one after another, through its own script, and measures each."""

from pathlib import Path
from tempfile import NamedTemporaryFile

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
    # By a file, since Playwright takes longer to pass 40 MB to a page than the page takes to draw them.
    with NamedTemporaryFile("w", encoding="utf-8") as file:
        file.write("\0".join(drawings))
        file.flush()
        for page in pages:
            field = page.evaluate_handle("Object.assign(document.createElement('input'), {type: 'file'})")
            field.set_input_files(file.name)
            field.evaluate(
                f"({{files}}) => void (window.measured = files[0].text().then({_SHOW_AND_MEASURE}))"
            )
        return [page.evaluate("window.measured") for page in pages]


def faults_in(measurements, size):
    return [
        f"{size[0]} px, event {each['version']}, {each['question']!r}: {fault}"
        for each in measurements
        for fault in each["faults"] + [f"{each['height']} px tall"] * (each["height"] > 2 * size[1])
    ]
