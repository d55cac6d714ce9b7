"""What a visitor has done to a page survives a live update."""

from playwright.sync_api import expect

BEFORE = """
<details id="opened"><summary>Old</summary></details>
<details id="closed" open><summary>Old</summary></details>
<form><input type="hidden" name="prompt" value="old"><input id="typed"><input id="untouched" value="old">
<textarea>old</textarea><select><option>old</option><option>chosen</option></select></form>
<svg id="map" data-panzoom viewBox="0 0 100 100"><text>Old</text></svg>
"""
AFTER = "<p>News</p>" + BEFORE.replace("old", "new").replace("Old", "New").replace(
    "<input ", "<input class='new' "
)
MORPH = """async (html) => {
  const { morph } = await import("/static/morph.js");
  const fresh = new DOMParser().parseFromString(`<main id="live">${html}</main>`, "text/html");
  morph(document.getElementById("live"), fresh.getElementById("live"));
}"""


def test_an_update_keeps_focus_typed_text_choices_open_details_and_zoom(visitors):
    page = visitors.open()
    page.evaluate("(html) => document.body.innerHTML = `<main id='live'>${html}</main>`", BEFORE)
    page.evaluate("import('/static/match/panzoom.js').then((module) => module.enablePanZoom())")
    page.get_by_role("button", name="Zoom in").click()
    zoomed = page.get_attribute("#map", "viewBox")
    page.click("#opened summary")
    page.click("#closed summary")
    page.select_option("select", "chosen")
    page.fill("textarea", "my notes")
    page.fill("#typed", "half a li")

    page.evaluate(MORPH, AFTER)

    expect(page.locator("#map")).to_have_text("New")
    expect(page.locator("#typed")).to_be_focused()
    fields = ("#typed", "textarea", "select", "#untouched", "[name=prompt]")
    assert [page.input_value(each) for each in fields] == ["half a li", "my notes", "chosen", "new", "new"]
    assert page.locator("details[open]").evaluate_all("(all) => all.map((each) => each.id)") == ["opened"]
    assert page.get_attribute("#map", "viewBox") == zoomed != "0 0 100 100"
