"""How many read charts with a legend have a twin whose answer changes: python -m benchmarks.twins LAKE

Run `chartmine twins` on the lake first. A figure has a legend if a panel of it has two or more named series.
"""

import sys
from collections import Counter

from storage.lake import Lake
from storage.records.figures import Graphic, GraphicReading
from storage.records.reading import Reading


def _has_legend(reading: Reading) -> bool:
    named = ({s.name for s in panel.series if s.name and s.mark != "heatmap"} for panel in reading.panels)
    return any(len(names) > 1 for names in named)


def main(lake: Lake) -> None:
    with lake.snapshot() as snapshot:
        sql = snapshot.database.sql
        papers = [paper for (paper,) in sql("SELECT paper_id FROM units WHERE stage = 'twins'").fetchall()]
        graphics, readings = snapshot.by_paper(Graphic, papers), snapshot.by_paper(GraphicReading, papers)
        # The keys are compared here, and the twin's own word for its effect is not taken.
        changed = sql(
            "SELECT DISTINCT t.figure_id, edit FROM questions t JOIN variants USING (variant_id) "
            "JOIN questions o USING (family_id) WHERE o.variant_id IS NULL AND t.answerable AND t.answer <> o.answer"
        ).fetchall()
        refused = sql(
            "SELECT figure_id, reason FROM abstentions "
            "WHERE stage = 'twins' AND (detail ^@ 'legend_swap' OR reason IN ('no_question', 'no_derivatives'))"
        ).fetchall()
        made = sql(
            "SELECT edit, count(DISTINCT variant_id), count(*) FROM variants JOIN questions USING (variant_id) "
            "GROUP BY edit ORDER BY 2 DESC, edit"
        ).fetchall()
    with_legend = {
        row.graphic_id for rows in readings.values() for row in rows if row.kind and _has_legend(row.reading)
    }
    figures = {one.figure_id for rows in graphics.values() for one in rows if one.graphic_id in with_legend}
    if not figures:
        sys.exit("no chart with a legend has been through `chartmine twins`")
    served = figures & {figure for figure, _ in changed}
    swapped = figures & {figure for figure, edit in changed if edit == "legend_swap"}
    print(f"{len(papers)} papers have {len(figures)} read figures with a legend")
    for what, some in (("any edit", served), ("a legend swap", swapped)):
        print(f"an answer changes under {what}: {len(some)} ({len(some) / len(figures):.0%})")
    for reason, count in Counter(why for figure, why in refused if figure in figures - served).most_common():
        print(f"none does, {reason}: {count}")
    for edit, twins, questions in made:
        print(f"{edit}: {twins} twins with {questions} questions")


if __name__ == "__main__":
    main(Lake(sys.argv[1]))
