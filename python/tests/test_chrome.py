import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import pagepith
from pagepith import Document, SiteChrome, SiteProfiles, detect_site_chrome


@pytest.fixture
def documents(site):
    return [Document.parse(html) for html in site]


def test_profile_removes_repeated_blocks(site, documents, slogan):
    chrome = detect_site_chrome(document.blocks for document in documents)
    assert (chrome.active, chrome.page_count) == (True, 8)
    assert slogan in [block.text for block in chrome.repeated()]
    assert slogan in pagepith.extract(site[0]).text
    assert slogan not in pagepith.extract(site[0], chrome=chrome).text
    assert pagepith.select_content(documents[0], chrome=chrome).chrome_removed == 1


def test_learning_is_thread_safe(documents):
    chrome = SiteChrome()
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(chrome.learn, documents * 3))
    assert chrome.to_json() == detect_site_chrome(documents).to_json()


def test_profiles_merge_and_pickle(documents):
    chrome = detect_site_chrome(documents[:5])
    assert not chrome.active
    chrome.merge(pickle.loads(pickle.dumps(detect_site_chrome(documents[3:]))))
    chrome.merge(chrome)
    assert (chrome.active, chrome.page_count) == (True, 8)


def test_profiles_are_separate_per_site(documents):
    profiles = SiteProfiles()
    active = [profiles.learn("a.example", document).active for document in documents]
    assert active == [False] * 5 + [True] * 3
    assert profiles.get("b.example") is None
    assert pickle.loads(pickle.dumps(profiles)).sites()["a.example"].page_count == 8


def test_unknown_version_is_rejected():
    with pytest.raises(pagepith.FormatError, match="version 99"):
        SiteChrome.from_json('{"version": 99}')
