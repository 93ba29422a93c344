import pytest

TOPICS = ["ebb", "flood", "neap", "spring", "slack", "surge", "bore", "swell"]
SLOGAN = "The Harbour Gazette has reported on boats, tides and weather since the year 1902."


def build_article(topic):
    return f"""<!doctype html><html lang="en"><head><title>About the {topic} tide</title>
<meta name="author" content="Ann Marsh"></head><body>
<nav><a href="/">Home</a></nav>
<div><h1>About the {topic} tide</h1>
<p>The {topic} tide is watched from the harbour wall by everyone who keeps a boat here, and its
times are printed in the <a href="tables">tide tables</a> for the whole year.</p>
<p>{SLOGAN}</p>
<p>Nobody leaves the mooring during the {topic} without a look at the sky, because wind from the
west can hold the water in the bay for an hour longer than the tables say.</p></div>
<div id="comments"><p>Thank you, this helped me to plan my first trip across the bay.</p></div>
</body></html>"""


@pytest.fixture
def site():
    return [build_article(topic) for topic in TOPICS]


@pytest.fixture
def html(site):
    return site[0]


@pytest.fixture
def slogan():
    return SLOGAN
