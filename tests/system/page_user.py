"""Someone who uses a siteplay page in a Browser, by mouse, keys and fingers."""
import json
import time

SHIFT, CONTROL = 8, 2  # the DevTools protocol's modifiers


class PageUser:
    def __init__(self, browser):
        self.browser = browser
        self.moment = 0

    def use_screen(self, width, height, density=1, touch=False):
        self.browser.resize(width, height, density, mobile=touch)
        self.browser.send("Emulation.setTouchEmulationEnabled", enabled=touch)

    def settle(self):
        """Waits for the picture that follows the last input."""
        self.browser.run("""(async () => { for (let i = 0; i < 3; i++)
            await new Promise(requestAnimationFrame); })()""")

    def status(self):
        """What a screen reader is told: the trace, clock, state of play and selection."""
        self.settle()
        label = self.browser.run("document.getElementById('interface').ariaLabel")
        return label.split(" | ")[1:-1]

    def seconds(self):
        fields = self.status()[0].split()[0].split(":")
        return sum(float(field) * 60 ** rank for rank, field in enumerate(reversed(fields)))

    def controls(self):
        """Each control's name, and its x, y, width and height."""
        self.settle()
        return dict(self.browser.run("""[...document.querySelectorAll('#controls > *')].map(each =>
            [each.ariaLabel, ['x', 'y', 'width', 'height'].map(
                side => each.getBoundingClientRect()[side])])"""))

    def is_on(self, name):
        self.settle()
        return self.browser.run(f"""[...document.querySelectorAll('[aria-pressed=true]')].some(
            each => each.ariaLabel.startsWith({json.dumps(name)}))""")

    def find(self, name, across=0.5):
        """A point of the control whose name starts so."""
        controls = self.controls()
        for label, (x, y, width, height) in controls.items():
            if label.startswith(name):
                return x + across * width, y + height / 2
        raise AssertionError(f"{name!r} is not among {list(controls)}")

    def act(self, kind, **details):
        """The events keep a clock of their own, so a slow machine does not draw out a tap."""
        self.moment += 0.02
        self.browser.send(f"Input.dispatch{kind}Event", timestamp=self.moment, **details)

    def pause(self):
        """Keeps the next press from being half of a double click."""
        self.moment = max(self.moment + 1, time.time())

    def drag(self, *points, button="left", count=1):
        self.pause()
        (x, y), (last_x, last_y) = points[0], points[-1]
        self.act("Mouse", type="mouseMoved", x=x, y=y)
        for clicks in range(1, count + 1):
            self.act("Mouse", type="mousePressed", x=x, y=y, button=button, clickCount=clicks)
            for to_x, to_y in points[1:]:
                self.act("Mouse", type="mouseMoved", x=to_x, y=to_y, button=button)
            self.act("Mouse", type="mouseReleased", x=last_x, y=last_y, button=button)

    def click(self, target, count=1):
        self.drag(self.find(target) if isinstance(target, str) else target, count=count)

    def wheel(self, point, notches):
        self.act("Mouse", type="mouseWheel", x=point[0], y=point[1], deltaX=0,
                 deltaY=-100 * notches)

    def press(self, *keys, modifiers=0):
        self.pause()
        for key in keys:
            text = {"Enter": "\r"}.get(key, key if len(key) == 1 and not modifiers else "")
            number = {"Tab": 9, "Enter": 13}.get(key, 0)
            for kind in ("keyDown", "keyUp"):
                self.act("Key", type=kind, key=key, text=text, modifiers=modifiers,
                         windowsVirtualKeyCode=number)

    def touch(self, *steps, count=1):
        """Each step lists where the fingers are."""
        self.pause()
        for _ in range(count):
            for number, step in enumerate(steps):
                self.act("Touch", type="touchMove" if number else "touchStart", touchPoints=[
                    {"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(step)])
            self.act("Touch", type="touchEnd", touchPoints=[])

    def tap(self, target, count=1):
        self.touch([self.find(target) if isinstance(target, str) else target], count=count)

    def swipe(self, *points):
        self.touch(*([point] for point in points))

    def look(self):
        self.settle()
        return self.browser.screenshot()
