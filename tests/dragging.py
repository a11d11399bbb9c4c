"""Dragging the mouse in a browser."""


def drag(page, selector, *points):
    """Through points that are shares of the element's width and height."""
    frame = page.locator(selector).bounding_box()
    for step, (x, y) in enumerate(points):
        page.mouse.move(frame["x"] + x * frame["width"], frame["y"] + y * frame["height"])
        if step == 0:
            page.mouse.down()
    page.mouse.up()
