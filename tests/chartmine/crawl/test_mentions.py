import pytest

from chartmine.crawl.mentions import years_claimed
from chartmine.crawl.venues import all_venues, venue_named
from chartmine.errors import UsageError


def claims(text):
    return [f"{venue.name} {year}" for venue in all_venues() for year in sorted(years_claimed(text, venue))]


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Accepted at CVPR 2023", "CVPR 2023"),
        ("CVPR'23 (highlight). Code: https://example.org/iccv2021", "CVPR 2023"),
        ("12 pages, 5 figures, cvpr2023", "CVPR 2023"),
        ("ICCV 2023 ORAL", "ICCV 2023"),
        ("To appear in AAAI-24", "AAAI 2024"),
        ("Accepted by ACM MM 23, 9 pages", "ACM MM 2023"),
        ("NIPS 2017 camera ready", "NeurIPS 2017"),
        ("37th Conference on Neural Information Processing Systems (NeurIPS\n  2023)", "NeurIPS 2023"),
        ("Advances in Neural Information Processing Systems 30 (2017)", "NeurIPS 2017"),
        ("2021 IEEE/CVF International Conference on Computer Vision (ICCV), pp. 1-9", "ICCV 2021"),
        ("ACL-IJCNLP 2021 main conference", "ACL 2021"),
        ("Rejected by ICML 2022, accepted at ICLR 2023", "ICLR 2023"),
        ("ICML 2023. An earlier version was at a NeurIPS 2022 workshop", "ICML 2023"),
        ("Accepted to ECCV 2022, journal version under review", "ECCV 2022"),
    ],
)
def test_a_comment_places_its_paper(text, claim):
    assert claims(text) == [claim]


@pytest.mark.parametrize(
    "text",
    [
        "Submitted to CVPR 2023",
        "CVPR 2023 submission",
        "Rejected from ICLR 2021",
        "Not accepted at ICLR 2021",
        "Under review as a conference paper at ICLR 2024",
        "ICML 2024 (under review)",
        "Accepted at the CVPR 2023 Workshop on Autonomous Driving",
        "ICML 2023. Workshop on Sampling",
        "NeurIPS 2023 GenBio (oral)",
        "CVPRW 2023",
        "CVPR-W 2023",
        "Findings of ACL 2023",
        "NAACL 2022",
        "SIGGRAPH Asia 2023",
        "CHI PLAY 2022",
        "2020 International Conference on Machine Learning and Applications",
        "Winning entry of the NeurIPS 2021 NetHack Challenge",
        "Uses the NeurIPS 2023 template",
        "Accepted to CVPR, 12 pages",
        "NIPS 30",
    ],
)
def test_other_mentions_place_nothing(text):
    assert claims(text) == []


def test_a_venue_is_found_by_any_of_its_names():
    assert [venue_named(name).name for name in ("nips", "acm-mm", "TheWebConf")] == [
        "NeurIPS",
        "ACM MM",
        "WWW",
    ]
    with pytest.raises(UsageError, match="unknown venue 'EMNLP': choose from AAAI, ACL"):
        venue_named("EMNLP")
